import type { ColumnType, Generated, Kysely } from 'kysely';
import type {
  AnswerOutcome,
  ExamPosition,
  ExamState,
  Grading,
  MatchSummary,
  Player,
  TournamentState,
  VoidEvent,
} from '#contracts';
import type { Call } from '../calls.ts';
import type { ExamTally } from '../exams/tally.ts';
import type { SeenTimeout } from '../ratings/handicaps.ts';
import type { Results } from '../ratings/repeats.ts';
import type { Tally } from '../ratings/tally.ts';
import type { RepeatableGame, ScopedMeeting } from '../ratings/totals.ts';

/** A bigint column. The Postgres driver returns its value as text. */
type BigInteger = ColumnType<string, number, number>;
type Json<Value> = ColumnType<Value, string, string>;
type SideColumn = 'agent_a' | 'agent_b' | 'config_a' | 'config_b';
type ResultColumn = 'status' | 'reason' | 'winner_player' | 'rated';

interface LatestState<State> {
  id: string;
  last_index: number;
  last_seq: BigInteger;
  settled: boolean;
  is_comparison: Generated<boolean>;
  started_at: ColumnType<Date, string, string>;
  state: Json<State>;
}

export interface Tables {
  /** A match as of its latest stored event. All of it can be rebuilt from `match_events`. */
  matches: Pick<MatchSummary, 'id' | 'tournament_id' | SideColumn | ResultColumn> & {
    last_index: number;
    started_at: ColumnType<Date, string, string>;
    summary: Json<MatchSummary>;
  };
  match_events: {
    match_id: string;
    index: number;
    seq: BigInteger;
    /** The event as JSON. Text, because jsonb refuses the NUL that an agent may write. */
    event: string;
    call: Json<Call> | null;
  };
  unused_calls: {
    attempt_id: string;
    match_id: string;
    position: Generated<string>;
    event: string;
    call: Json<Call>;
    /** Whether the call has been added to the tallies. */
    counted: Generated<boolean>;
  };
  /** The replies and reasoning that were too long for their events. */
  text_chunks: { attempt_id: string; index: number; event: string };
  gradings: { match_id: string; grading: Json<Grading>; has_levels: Generated<boolean> };
  tournaments: LatestState<TournamentState>;
  exams: LatestState<ExamState>;
  /** The positions of each exam that any agent has answered. */
  exam_positions: { exam_id: string; number: number; position: Json<ExamPosition> };
  /** The scored answers. `answer` is the whole of one as JSON, and the other columns serve to find it. */
  exam_answers: {
    exam_id: string;
    number: number;
    agent: string;
    config_id: string;
    /** The position, with a digit for each move. */
    moves: string;
    level: number;
    theme: ExamPosition['theme'];
    outcome: AnswerOutcome;
    /** Whether other exams may reuse it. False for a crash, a built-in bot's answer, and one that was itself reused. */
    is_reusable: boolean;
    model: string | null;
    /** Null if every version of the reply reader reads this reply alike. */
    reader_version: number | null;
    latency_ms: number;
    started_at: ColumnType<Date, string, string>;
    answer: string;
  };
  /** The calls that an exam paid for, but that gave no scored answer. */
  exam_unscored_calls: { attempt_id: string; exam_id: string; event: string };
  exam_tallies: { exam_id: string; agent: string; config_id: string; tally: Json<ExamTally> };
  /** The manifest of each tournament and exam, as JSON. Text, because a prompt may hold a NUL. */
  manifests: { id: string; manifest: string };
  /** The matches whose result is in the tallies, and whether their grading is too. */
  counted_matches: { match_id: string; graded: boolean };
  /** The model to which each side of a finished match is credited. */
  seats: {
    match_id: string;
    player: Player;
    config_id: string;
    started_at: ColumnType<Date, string, string>;
    /** Whether a reply in this very match named the model. */
    is_reported: boolean;
    model: string | null;
  };
  /** How many copies of each distinct game each leaderboard has counted. */
  seen_games: {
    scope: string;
    digest: string;
    copies: number;
    game: Json<RepeatableGame>;
  };
  /** In `tallies`, `meetings` and `versions`, a player is the key that `playerKeyOf` gives. */
  tallies: { scope: string; player: string; tally: Json<Tally> };
  meetings: Omit<ScopedMeeting, 'results'> & { results: Json<Results> };
  versions: {
    agent: string;
    player: string;
    games: number;
    last_played_at: Date;
  };
  /** The latest void or unvoid of each match, tournament or exam that has ever been voided. */
  voids: {
    id: string;
    voided: boolean;
    time: ColumnType<Date, string, string>;
    event: Json<VoidEvent>;
  };
  matches_to_recount: { match_id: string };
  /** The id of the NATS that was last used with this database. */
  store_marks: { name: 'nats_id'; value: string };
  seen_timeouts: SeenTimeout;
}

export type Database = Kysely<Tables>;
