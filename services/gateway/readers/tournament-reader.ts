import {
  MATCH_LOG,
  READ_TOURNAMENT,
  ROSTER_BUCKET,
  TOURNAMENT_LOG,
  type TournamentState,
  type TournamentView,
  tournamentViewOf,
  unknownTournament,
  withoutResults,
} from '#contracts';
import { Bucket, type Bus, EventLog } from '#kit';
import { askOrThrow, valueOrThrow } from '../http/problems.ts';
import { isVoided, voidResultsOf } from './void-marks.ts';

/** Reads a tournament from the log, or from history once the log has expired it. Throws a 404 for an unknown id. */
export async function readTournament(bus: Bus, hasHistory: boolean, id: string): Promise<TournamentView> {
  const logged = await new EventLog(bus, TOURNAMENT_LOG).last(id);
  const state =
    logged?.event.data ?? (hasHistory ? await askOrThrow(bus, READ_TOURNAMENT, { tournament_id: id }) : null);
  if (!state) return valueOrThrow(unknownTournament(id));
  const matchLog = new EventLog(bus, MATCH_LOG);
  const [voided, voidResults, announcements, latest] = await Promise.all([
    isVoided(bus, id),
    hasHistory ? voidResultsOf(bus, id) : [],
    new Bucket(bus, ROSTER_BUCKET).values(),
    Promise.all(state.running.map(({ match_id }) => matchLog.last(match_id))),
  ]);
  const running = latest.flatMap((stored) => stored?.event.data ?? []);
  const now = new Date().toISOString();
  const viewOf = (of: TournamentState): TournamentView => tournamentViewOf(of, running, announcements, now);
  const { standings, pairings, headline } = viewOf(withoutResults(state, voidResults));
  return { ...viewOf(state), standings, pairings, headline: voided ? null : headline, voided };
}
