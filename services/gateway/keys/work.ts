/** Reads the cost of, and cancels, the matches and missions for which a key has reserved budget. */
import { randomUUID } from 'node:crypto';
import {
  accept,
  CANCEL_MATCH,
  type Hold,
  hasMissionEnded,
  READ_MISSION_ACCOUNT,
  type Result,
  SQUAD_LOG,
  STEER_MISSION,
} from '#contracts';
import { ask, type Bus, EventLog } from '#kit';
import { problemAsResult } from '../http/problems.ts';
import type { MatchReader } from '../readers/match-reader.ts';
import { matchCostUsd, missionCostUsd, unpricedCostUsd } from './budget.ts';

/** How long after a mission's end to wait for the costs of model calls that were still running. */
const LATE_COSTS_WITHIN_MS = 5 * 60_000;

export type Work = Pick<Hold, 'kind' | 'id'>;

interface Progress {
  hasEnded: boolean;
  costUsd: number;
}

/**
 * Whether a hold's match or mission has ended, and its cost so far. Null if it does not exist; a refusal if its service
 * is down.
 */
export async function progressOf(
  bus: Bus,
  matches: MatchReader,
  hold: Hold,
): Promise<Result<Progress | null>> {
  if (hold.kind === 'mission') {
    const mission = await ask(bus, READ_MISSION_ACCOUNT, { missionId: hold.id });
    if (!mission.ok) return mission.problem.status === 404 ? progressOfLostMission(bus, hold.id) : mission;
    const { status, lostCalls, unpricedModels, updatedAt, isDeleted } = mission.value;
    const awaitsCosts =
      !isDeleted && Boolean(lostCalls) && Date.now() < Date.parse(updatedAt) + LATE_COSTS_WITHIN_MS;
    const hasEnded = hasMissionEnded(status) && !awaitsCosts;
    const leastUsd = hasEnded && unpricedModels?.length ? unpricedCostUsd(hold, mission.value) : 0;
    return accept({ hasEnded, costUsd: Math.max(leastUsd, missionCostUsd(mission.value)) });
  }
  const latest = await matches.latest(hold.id).then(accept, problemAsResult);
  if (!latest.ok) return latest.problem.status === 404 ? accept(null) : latest;
  const { data } = latest.value;
  return accept({ hasEnded: data.status !== 'playing', costUsd: matchCostUsd(hold, data) });
}

/** Cancels a match or mission. A refusal is ignored: either the work has ended, or its hold remains and this is retried. */
export async function cancelWork(bus: Bus, { kind, id }: Work): Promise<void> {
  if (kind === 'match') await ask(bus, CANCEL_MATCH, { match_id: id });
  else
    await ask(bus, STEER_MISSION, { missionId: id, commandId: randomUUID(), command: { action: 'cancel' } });
}

/**
 * Handles a mission that the coordinator does not know. If the log has events for the mission, MongoDB lost it, and its
 * cost is the amount in the last event. Otherwise the mission has not started, and the result is null.
 */
async function progressOfLostMission(bus: Bus, missionId: string): Promise<Result<Progress | null>> {
  let costUsd: number | null = null;
  for await (const { event } of new EventLog(bus, SQUAD_LOG).read(missionId)) {
    if (event.type === 'agora.squad.mission_changed') costUsd = event.data.mission.spentUsd;
  }
  if (costUsd === null) return accept(null);
  // Ask again, since the mission may have started after the coordinator was first asked.
  const mission = await ask(bus, READ_MISSION_ACCOUNT, { missionId });
  if (mission.ok) return accept({ hasEnded: false, costUsd });
  return mission.problem.status === 404 ? accept({ hasEnded: true, costUsd }) : mission;
}
