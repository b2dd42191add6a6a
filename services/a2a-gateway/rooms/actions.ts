/** Carries out a member's actions (look, go, find, speak) over its Playground connection. */
import { accept, type Result, refuse } from '#contracts';
import { type Connection, refusalOf } from './client/connection.ts';
import type { Action, FoundMember, RoomSnapshot, Speech } from './requests.ts';
import type { RoomState } from './room-state.ts';

/** The largest difference that we allow for between the Playground's clock and ours. */
const MAX_CLOCK_GAP_MS = 1000;
const MAX_LISTED_CHOICES = 50;

export type Outcome = Pick<RoomSnapshot, 'spoken' | 'found'>;

export async function performAction(
  connection: Connection,
  roomState: RoomState,
  action: Action,
  askedAt: number,
): Promise<Result<Outcome>> {
  switch (action.type) {
    case 'look': {
      const answer = await connection.send(action);
      return answer.type === 'room' ? accept({}) : refusalOf(answer);
    }
    case 'go':
      return go(connection, roomState, action);
    case 'find':
      return find(connection, roomState, action.name, askedAt);
    default:
      return speak(connection, roomState, action);
  }
}

async function speak(connection: Connection, roomState: RoomState, speech: Speech): Promise<Result<Outcome>> {
  const { type, content, target = '', triedAt } = speech;
  // On a retry, check the room's history to avoid speaking twice. Whispers are not in it, so they are resent.
  if (triedAt !== null && type !== 'whisper') {
    const looked = await connection.send({ type: 'look' });
    if (looked.type !== 'room') return refusalOf(looked);
    const said = looked.recent.findLast(
      (message) =>
        message.agentId === roomState.selfId &&
        message.type === type &&
        message.content === content &&
        Date.parse(message.timestamp) >= triedAt - MAX_CLOCK_GAP_MS,
    );
    if (said) {
      roomState.catchUp(said.timestamp);
      return accept({ spoken: { seq: 0, timestamp: said.timestamp } });
    }
  }
  const answer = await connection.send(type === 'whisper' ? { type, target, content } : { type, content });
  return answer.type === 'message' ? accept({ spoken: roomState.spoken }) : refusalOf(answer);
}

async function go(
  connection: Connection,
  roomState: RoomState,
  action: Extract<Action, { type: 'go' }>,
): Promise<Result<Outcome>> {
  const isThere = action.direction === undefined && action.room === roomState.room.id;
  const answer = await connection.send(isThere ? { type: 'look' } : action);
  if (answer.type === 'room') return accept({});
  if (answer.type === 'error' && answer.code === 'EXIT_NOT_FOUND') {
    const exits = listed(roomState.exits.map(({ direction }) => direction));
    return refuse(
      404,
      `${roomState.room.name} has no exit ${JSON.stringify(action.direction)}. Its exits: ${exits}.`,
    );
  }
  if (answer.type !== 'error' || answer.code !== 'ROOM_NOT_FOUND') return refusalOf(answer);
  const all = await connection.send({ type: 'rooms' });
  if (all.type !== 'rooms') return refusalOf(answer);
  const rooms = listed(all.rooms.map(({ id }) => id));
  return refuse(404, `There is no room ${JSON.stringify(action.room)}. The rooms: ${rooms}.`);
}

/** Finds a member by name. A member list fetched after `askedAt` is reused, so concurrent lookups share a command. */
async function find(
  connection: Connection,
  roomState: RoomState,
  name: string,
  askedAt: number,
): Promise<Result<Outcome>> {
  if (roomState.everyone.listedAt <= askedAt) {
    const listedAt = Date.now();
    const answer = await connection.send({ type: 'agents' });
    if (answer.type !== 'agents') return refusalOf(answer);
    roomState.everyone = { listedAt, members: answer.agents };
  }
  const found = memberNamed(roomState.everyone.members, name);
  return found.ok ? accept({ found: found.value }) : found;
}

export function memberNamed(members: readonly FoundMember[], wanted: string): Result<FoundMember> {
  const member =
    members.find(({ id }) => id === wanted) ??
    members.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return member
    ? accept(member)
    : refuse(404, `Nobody called ${JSON.stringify(wanted)} is in the rooms now.`);
}

function listed(choices: readonly string[]): string {
  return choices.slice(0, MAX_LISTED_CHOICES).join(', ') || 'none';
}
