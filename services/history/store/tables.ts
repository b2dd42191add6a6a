import type { ColumnType, Generated, Kysely } from 'kysely';
import type { EndReason, Grading, MatchStatus, MatchSummary, Player, TournamentState } from '#contracts';
import type { Call } from '../calls.ts';
import type { Results } from '../ratings/leaderboard.ts';
import type { Tally } from '../ratings/tally.ts';

/** Postgres hands a bigint back as text. */
type BigInteger = ColumnType<string, number, number>;
type Json<Value> = ColumnType<Value, string, string>;

/** A match as of its latest stored event. All of it can be rebuilt from `match_events`. */
interface Matches {
  id: string;
  last_index: number;
  agent_a: string;
  agent_b: string;
  config_a: string;
  config_b: string;
  status: MatchStatus;
  reason: EndReason | null;
  winner_player: Player | null;
  rated: boolean;
  tournament_id: string | null;
  started_at: ColumnType<Date, string, string>;
  summary: Json<MatchSummary>;
}

interface MatchEvents {
  match_id: string;
  index: number;
  seq: BigInteger;
  /** The event as JSON. Text, because jsonb refuses the NUL that an agent may write. */
  event: string;
  call: Json<Call> | null;
}

interface UnusedCalls {
  attempt_id: string;
  match_id: string;
  position: Generated<string>;
  event: string;
  call: Json<Call>;
  /** Whether it is in the tallies. */
  counted: Generated<boolean>;
}

/** The replies and reasoning that were too long for their events. */
interface TextChunks {
  attempt_id: string;
  index: number;
  event: string;
}

interface Gradings {
  match_id: string;
  grading: Json<Grading>;
}

interface Tournaments {
  id: string;
  last_index: number;
  last_seq: BigInteger;
  settled: boolean;
  started_at: ColumnType<Date, string, string>;
  state: Json<TournamentState>;
}

/** The matches whose result is in the tallies, and whether their grading is too. */
interface CountedMatches {
  match_id: string;
  graded: boolean;
}

/** The games that each scope has counted, so that it knows a repeat. */
interface SeenGames {
  digest: string;
}

interface Tallies {
  scope: string;
  config_id: string;
  tally: Json<Tally>;
}

interface Meetings {
  scope: string;
  config_a: string;
  config_b: string;
  results: Json<Results>;
  distinct_results: Json<Results>;
}

interface Versions {
  agent: string;
  config_id: string;
  games: number;
  last_played_at: Date;
}

export interface Tables {
  counted_matches: CountedMatches;
  gradings: Gradings;
  matches: Matches;
  match_events: MatchEvents;
  meetings: Meetings;
  seen_games: SeenGames;
  tallies: Tallies;
  text_chunks: TextChunks;
  tournaments: Tournaments;
  unused_calls: UnusedCalls;
  versions: Versions;
}

export type Database = Kysely<Tables>;
