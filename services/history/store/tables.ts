import type { ColumnType, Generated, Kysely } from 'kysely';
import type {
  EndReason,
  Grading,
  MatchStatus,
  MatchSummary,
  Player,
  TournamentState,
  VoidEvent,
} from '#contracts';
import type { Call } from '../calls.ts';
import type { SeenTimeout } from '../ratings/handicaps.ts';
import type { Results } from '../ratings/repeats.ts';
import type { Tally } from '../ratings/tally.ts';
import type { RepeatableGame } from '../ratings/totals.ts';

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

/** The model to which each side of an ended match is credited. */
interface Seats {
  match_id: string;
  player: Player;
  config_id: string;
  started_at: ColumnType<Date, string, string>;
  /** Whether a reply in this very match named the model. */
  is_reported: boolean;
  model: string | null;
}

/** How often each scope has counted each game. */
interface SeenGames {
  scope: string;
  digest: string;
  copies: number;
  game: Json<RepeatableGame>;
}

/** Here and in the next two, a player is given by its key. */
interface Tallies {
  scope: string;
  player: string;
  tally: Json<Tally>;
}

interface Meetings {
  scope: string;
  player_a: string;
  player_b: string;
  results: Json<Results>;
}

interface Versions {
  agent: string;
  player: string;
  games: number;
  last_played_at: Date;
}

/** The latest word on each match or tournament that has ever been voided. */
interface Voids {
  id: string;
  voided: boolean;
  time: ColumnType<Date, string, string>;
  event: Json<VoidEvent>;
}

export interface Tables {
  counted_matches: CountedMatches;
  gradings: Gradings;
  matches: Matches;
  match_events: MatchEvents;
  matches_to_recount: { match_id: string };
  meetings: Meetings;
  seats: Seats;
  seen_games: SeenGames;
  seen_timeouts: SeenTimeout;
  tallies: Tallies;
  text_chunks: TextChunks;
  tournaments: Tournaments;
  unused_calls: UnusedCalls;
  versions: Versions;
  voids: Voids;
}

export type Database = Kysely<Tables>;
