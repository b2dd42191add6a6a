import { hasMissionEnded, type MissionSummary } from '#contracts';

/** How long a mission stays on the home page after it ends. */
const RECENT_MS = 24 * 3_600_000;

type Mission = Pick<MissionSummary, 'status' | 'questions' | 'updatedAt'>;

export function needsYou({ status, questions }: Mission): boolean {
  return !hasMissionEnded(status) && (status === 'paused' || questions.length > 0);
}

/** Lists the missions that wait for the user, then the running ones, then those that ended recently. */
export function currentMissions<Item extends Mission>(missions: readonly Item[], now: number): Item[] {
  const rank = (mission: Item): number => (needsYou(mission) ? 0 : hasMissionEnded(mission.status) ? 2 : 1);
  return missions
    .filter(({ status, updatedAt }) => !hasMissionEnded(status) || now - Date.parse(updatedAt) < RECENT_MS)
    .sort((a, b) => rank(a) - rank(b));
}
