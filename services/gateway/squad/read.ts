import {
  LIST_SQUAD_AGENTS,
  LIST_TASKS,
  type Listing,
  type MissionView,
  type Paging,
  READ_MISSION,
  type RequestSpec,
} from '#contracts';
import type { Bus } from '#kit';
import { askOrThrow } from '../http/problems.ts';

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
    const page = await askOrThrow(bus, list, { missionId, cursor, limit: MAX_LISTED - items.length });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined && items.length < MAX_LISTED);
  return items.reverse();
}

export async function readMissionView(bus: Bus, missionId: string): Promise<MissionView> {
  // Read the mission before its lists, so that a client that streams from `lastSeq` misses no change to them.
  const mission = await askOrThrow(bus, READ_MISSION, { missionId });
  const [agents, tasks] = await Promise.all([
    readLatest(bus, LIST_SQUAD_AGENTS, missionId),
    readLatest(bus, LIST_TASKS, missionId),
  ]);
  return { ...mission, agents, tasks };
}
