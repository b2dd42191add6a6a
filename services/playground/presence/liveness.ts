/**
 * Checks whether a visit is alive by asking the replica that holds its socket. A request to a dead replica fails at
 * once.
 */
import { accept, openVisitsRequest, type Visit } from '#contracts';
import { ask, BusDownError, respond } from '#kit';
import type { Playground } from '../playground.ts';

function openHere({ localSockets }: Playground, visitIds: string[]): string[] {
  return visitIds.filter((id) => localSockets.connectionOf(id));
}

export function answerLivenessChecks(playground: Playground, signal: AbortSignal): Promise<void> {
  const { bus, replica } = playground;
  return respond(bus, openVisitsRequest(replica), signal, async (ids) => accept(openHere(playground, ids)));
}

/** The ids of the visits whose sockets are open on that replica, or null if the replica does not answer. */
export async function openVisitsOn(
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
  return (await openVisitsOn(playground, replica, [id]))?.length === 1;
}
