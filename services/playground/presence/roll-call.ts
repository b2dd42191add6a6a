/** Whether a visit lives is asked of the replica that holds its socket. One that was killed fails to answer at once. */
import { accept, openVisitsRequest, type Visit } from '#contracts';
import { ask, BusDownError, respond } from '#kit';
import type { Playground } from '../playground.ts';

function openHere({ audience }: Playground, visitIds: string[]): string[] {
  return visitIds.filter((id) => audience.connectionOf(id));
}

export function answerRollCalls(playground: Playground, signal: AbortSignal): Promise<void> {
  const { bus, replica } = playground;
  return respond(bus, openVisitsRequest(replica), signal, async (ids) => accept(openHere(playground, ids)));
}

/** Those of the visits whose sockets are open. Null when the replica is silent. */
export async function callRoll(
  playground: Playground,
  replica: string,
  ids: string[],
): Promise<string[] | null> {
  if (replica === playground.replica) return openHere(playground, ids);
  const { signal } = playground.bus.link;
  const answer = await ask(playground.bus, openVisitsRequest(replica), ids);
  if (signal.aborted) throw new BusDownError();
  return answer.ok ? answer.value : null;
}

export async function isAlive(playground: Playground, { id, replica, roomId }: Visit): Promise<boolean> {
  if (replica === null) return playground.world.room(roomId) !== null;
  return (await callRoll(playground, replica, [id]))?.length === 1;
}
