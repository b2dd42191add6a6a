import type { ColumnType, Generated, Kysely } from 'kysely';
import type { EndReason, Grading, MatchStatus, MatchSummary, Player, TournamentState } from '#contracts';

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
}

interface UnusedCalls {
  attempt_id: string;
  match_id: string;
  position: Generated<string>;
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

export interface Tables {
  gradings: Gradings;
  matches: Matches;
  match_events: MatchEvents;
  tournaments: Tournaments;
  unused_calls: UnusedCalls;
}

export type Database = Kysely<Tables>;
