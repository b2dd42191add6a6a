/** Waits for the grades that a report shows. */
import {
  type ApiClient,
  counted,
  isAccuracyProvisional,
  type Rating,
  tournamentViewSchema,
} from '#contracts';
import { awaitRatings, countOf } from '../tournaments/final-ratings.ts';

/** Waits for as long as grading makes progress. Returns a warning if some games are still ungraded then. */
export async function awaitGrading(api: ApiClient, id: string): Promise<string | null> {
  const tournament = await api.get(`/api/tournaments/${encodeURIComponent(id)}`, tournamentViewSchema);
  let ratings: Rating[] = [];
  let gradedBefore = -1;
  while (countOf('graded_games', ratings) > gradedBefore) {
    gradedBefore = countOf('graded_games', ratings);
    if (gradedBefore >= tournament.played) return null;
    ratings = await awaitRatings(api, tournament);
    if (!ratings.some(isAccuracyProvisional)) return null;
  }
  const ungraded = countOf('games', ratings) - gradedBefore;
  return `The tournament ${id} has ${counted(ungraded, 'ungraded game')}, which the report marks. Is an analyst running?`;
}
