/** Opens a connection for a context, under its name or the nearest one that is free. */
import { accept, type PlaygroundEvent, type Result, refuse } from '#contracts';
import { pause } from '#kit';
import { Connection, refusalOf } from './connection.ts';
import { withSuffix } from './names.ts';
import type { ContextRef } from '../requests.ts';
import type { Venue } from './playground.ts';

/** A Playground may take a moment to see that a socket has closed, and to free its name and its place. */
const RETRY_AFTER_MS = 300;
const MAKE_ROOM_AFTER_TRIES = 2;
const MAX_TRIES = 8;

export interface Application extends ContextRef {
  name: string;
  description: string;
  /** It has had this name before, so the holder is likely its own last socket. */
  isReturning: boolean;
  /** Closes another of the caller's contexts, since its bots count against the same limit. */
  makeRoom(): Promise<unknown>;
}

export interface Visit {
  connection: Connection;
  id: string;
  name: string;
  roomId: string;
}

export async function signIn(
  venue: Venue,
  application: Application,
  onEvent: (event: PlaygroundEvent) => void,
  signal: AbortSignal,
): Promise<Result<Visit>> {
  const attempt = async (name: string, waitsForName: boolean): Promise<Result<Visit>> => {
    for (let tries = 1; ; tries++) {
      const visit = await knock(venue, { ...application, name }, onEvent);
      const status = visit.ok ? 200 : visit.problem.status;
      const mayPass = status === 429 || (status === 409 && waitsForName);
      if (!mayPass || tries === MAX_TRIES || signal.aborted) return visit;
      if (status === 429 && tries === MAKE_ROOM_AFTER_TRIES) await application.makeRoom();
      await pause(RETRY_AFTER_MS, signal);
    }
  };
  const { name, digest, isReturning } = application;
  const first = await attempt(name, isReturning);
  // A name that is reserved, or another key's, is refused with the same code as a wrong token.
  if (first.ok || ![403, 409].includes(first.problem.status)) return first;
  const second = await attempt(withSuffix(name, digest), false);
  return second.ok
    ? second
    : refuse(second.problem.status, `The Playground did not let ${name} in: ${second.problem.detail}`);
}

async function knock(
  venue: Venue,
  { callerId, name, description }: Application,
  onEvent: (event: PlaygroundEvent) => void,
): Promise<Result<Visit>> {
  const door = await venue.door('/bot');
  if (!door.ok) return door;
  const { token, ownerId } = venue.loginOf(callerId);
  const opened = await Connection.open(door.value, onEvent);
  if (!opened.ok) return opened;
  const connection = opened.value;
  const answer = await connection.send({ type: 'auth', token, agent: { name, ownerId, description } });
  if (answer.type === 'connected') {
    return accept({ connection, id: answer.agent.id, name: answer.agent.name, roomId: answer.room.id });
  }
  await connection.close();
  return refusalOf(answer);
}
