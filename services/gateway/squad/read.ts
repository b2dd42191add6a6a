import {
  LIST_SQUAD_AGENTS,
  LIST_TASKS,
  type Listing,
  type MissionView,
  type Paging,
  READ_MISSION,
  type RequestSpec,
} from '#contracts';
import { ask, type Bus } from '#kit';
import { valueOrThrow } from '../http/problems.ts';

const MAX_LISTED = 1000;

/** Reads the latest 1,000 items of one of a mission's lists, oldest first. */
export async function readLatest<Item>(
  bus: Bus,
  list: RequestSpec<Paging & { missionId: string }, Listing<Item>>,
  missionId: string,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = valueOrThrow(await ask(bus, list, { missionId, cursor, limit: MAX_LISTED - items.length }));
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined && items.length < MAX_LISTED);
  return items.reverse();
}

export async function readMissionView(bus: Bus, missionId: string): Promise<MissionView> {
  // Read the mission before its lists, so that a client that streams from `lastSeq` misses no change to them.
  const mission = valueOrThrow(await ask(bus, READ_MISSION, { missionId }));
  const [agents, tasks] = await Promise.all([
    readLatest(bus, LIST_SQUAD_AGENTS, missionId),
    readLatest(bus, LIST_TASKS, missionId),
  ]);
  return { ...mission, agents, tasks };
}
