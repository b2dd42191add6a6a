import { accept, READ_MISSION_ACCOUNT, type Result, SQUAD_LOG } from '#contracts';
import { ask, type Bus, EventLog } from '#kit';

/**
 * For a mission that the coordinator does not know. If the log has its events, MongoDB has lost it, and it costs
 * what it had spent by the last of them. Otherwise it has not begun, which gives null.
 */
export async function progressOfLostMission(
  bus: Bus,
  missionId: string,
): Promise<Result<{ hasEnded: boolean; costUsd: number } | null>> {
  let costUsd: number | null = null;
  for await (const { event } of new EventLog(bus, SQUAD_LOG).read(missionId)) {
    if (event.type === 'agora.squad.mission_changed') costUsd = event.data.mission.spentUsd;
  }
  if (costUsd === null) return accept(null);
  // It may have begun since the coordinator was asked.
  const mission = await ask(bus, READ_MISSION_ACCOUNT, { missionId });
  if (mission.ok) return accept({ hasEnded: false, costUsd });
  return mission.problem.status === 404 ? accept({ hasEnded: true, costUsd }) : mission;
}
