import { hasMissionEnded, type MissionSummary } from '#contracts';

/** What ended overnight is still news in the morning. */
const NEWS_MS = 24 * 3_600_000;

type Mission = Pick<MissionSummary, 'status' | 'questions' | 'updatedAt'>;

export function needsYou({ status, questions }: Mission): boolean {
  return !hasMissionEnded(status) && (status === 'paused' || questions.length > 0);
}

/** Those that wait for the user, then those at work, then those that ended lately. */
export function currentMissions<Item extends Mission>(missions: readonly Item[], now: number): Item[] {
  const rank = (mission: Item): number => (needsYou(mission) ? 0 : hasMissionEnded(mission.status) ? 2 : 1);
  return missions
    .filter(({ status, updatedAt }) => !hasMissionEnded(status) || now - Date.parse(updatedAt) < NEWS_MS)
    .sort((a, b) => rank(a) - rank(b));
}
