import {
  type Announcement,
  MATCH_LOG,
  type MatchEvent,
  READ_TOURNAMENT,
  ROSTER_BUCKET,
  TOURNAMENT_LOG,
  type TournamentEvent,
  type TournamentState,
  type TournamentView,
  tournamentViewOf,
  unknownTournament,
  withoutResults,
} from '#contracts';
import { ask, Bucket, type Bus, EventLog } from '#kit';
import { valueOrThrow } from '../http/problems.ts';
import { isVoided, voidResultsOf } from './void-marks.ts';

/** Reads a tournament from the log, or from history once retention has taken it. Throws a 404 for an unknown one. */
export class TournamentReader {
  readonly #bus: Bus;
  readonly #hasHistory: boolean;
  readonly #tournaments: EventLog<TournamentEvent>;
  readonly #matches: EventLog<MatchEvent>;
  readonly #roster: Bucket<Announcement>;

  constructor(bus: Bus, hasHistory: boolean) {
    this.#bus = bus;
    this.#hasHistory = hasHistory;
    this.#tournaments = new EventLog(bus, TOURNAMENT_LOG);
    this.#matches = new EventLog(bus, MATCH_LOG);
    this.#roster = new Bucket(bus, ROSTER_BUCKET);
  }

  async view(id: string): Promise<TournamentView> {
    const state = (await this.#tournaments.last(id))?.event.data ?? (await this.#archived(id));
    const [voided, voidResults, announcements, latest] = await Promise.all([
      isVoided(this.#bus, id),
      this.#hasHistory ? voidResultsOf(this.#bus, id) : [],
      this.#roster.values(),
      Promise.all(state.running.map(({ match_id }) => this.#matches.last(match_id))),
    ]);
    const running = latest.flatMap((stored) => stored?.event.data ?? []);
    const now = new Date().toISOString();
    const { standings, pairings, headline } = tournamentViewOf(
      withoutResults(state, voidResults),
      running,
      announcements,
      now,
    );
    return {
      ...tournamentViewOf(state, running, announcements, now),
      standings,
      pairings,
      headline: voided ? null : headline,
      voided,
    };
  }

  async #archived(tournament_id: string): Promise<TournamentState> {
    const stored = this.#hasHistory
      ? valueOrThrow(await ask(this.#bus, READ_TOURNAMENT, { tournament_id }))
      : null;
    return stored ?? valueOrThrow<TournamentState>(unknownTournament(tournament_id));
  }
}
