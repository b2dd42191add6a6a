/** Signs a context in to the Playground under its name, or under that name with a suffix if the name is taken. */
import { createHash } from 'node:crypto';
import { accept, type PlaygroundEvent, type Result, refuse } from '#contracts';
import { pause } from '#kit';
import type { ContextRef } from '../requests.ts';
import { Connection, refusalOf } from './connection.ts';
import { withSuffix } from './names.ts';
import type { Playground } from './playground.ts';

/** The wait between sign-in tries. A Playground may be slow to free the name and connection slot of a closed socket. */
const RETRY_AFTER_MS = 300;
const FREE_SOCKET_AFTER_TRIES = 2;
const MAX_TRIES = 8;

export interface SignInRequest extends ContextRef {
  name: string;
  description: string;
  /** The context has used this name before, so a name conflict is probably with its own previous socket. */
  isReturning: boolean;
  /** Closes the socket of another of the caller's contexts, to get under the Playground's connection limit for the caller. */
  freeSocket(): Promise<unknown>;
}

export interface Session {
  connection: Connection;
  name: string;
  roomId: string;
}

export async function signIn(
  playground: Playground,
  request: SignInRequest,
  onEvent: (event: PlaygroundEvent) => void,
  signal: AbortSignal,
): Promise<Result<Session>> {
  const attempt = async (name: string, waitsForName: boolean): Promise<Result<Session>> => {
    for (let tries = 1; ; tries++) {
      const session = await authenticate(playground, { ...request, name }, onEvent);
      const status = session.ok ? 200 : session.problem.status;
      const mayPass = status === 429 || (status === 409 && waitsForName);
      if (!mayPass || tries === MAX_TRIES || signal.aborted) return session;
      if (status === 429 && tries === FREE_SOCKET_AFTER_TRIES) await request.freeSocket();
      await pause(RETRY_AFTER_MS, signal);
    }
  };
  const { name, digest, isReturning } = request;
  const first = await attempt(name, isReturning);
  // A reserved name, or one owned by another key, gets the same 403 as a wrong token, so try the suffix then too.
  if (first.ok || ![403, 409].includes(first.problem.status)) return first;
  const second = await attempt(withSuffix(name, digest), false);
  return second.ok
    ? second
    : refuse(second.problem.status, `The Playground did not let ${name} in: ${second.problem.detail}`);
}

async function authenticate(
  playground: Playground,
  { callerId, name, description }: SignInRequest,
  onEvent: (event: PlaygroundEvent) => void,
): Promise<Result<Session>> {
  const endpoint = await playground.endpoint('/bot');
  if (!endpoint.ok) return endpoint;
  const token = playground.tokenFor(callerId);
  const ownerId = `a2a-${createHash('sha256').update(callerId).digest('hex').slice(0, 16)}`;
  const opened = await Connection.open(endpoint.value, onEvent);
  if (!opened.ok) return opened;
  const connection = opened.value;
  const answer = await connection.send({ type: 'auth', token, agent: { name, ownerId, description } });
  if (answer.type === 'connected') {
    return accept({ connection, name: answer.agent.name, roomId: answer.room.id });
  }
  await connection.close();
  return refusalOf(answer);
}
