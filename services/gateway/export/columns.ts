/** The columns of the exports. Users' scripts read them, so add columns but never rename one. */
import { omit } from 'es-toolkit';
import {
  boardText,
  type ExportedMatch,
  isLowerBound,
  type Player,
  playerAt,
  type SolvedPosition,
  type Spend,
  spendOf,
  type Tokens,
  type Turn,
  type TurnAttempt,
  usageOfTurns,
} from '#contracts';
import type { ExportedAnswer } from './answers.ts';
import {
  type Column,
  type Columns,
  flag,
  integer,
  integers,
  json,
  real,
  text,
  texts,
  time,
} from './column.ts';
import type { ExportedTurn } from './read.ts';

const MARK_COLUMNS: Columns<ExportedMatch> = {
  own_table_only: flag(({ match }) => match.own_table_only ?? false),
  voided: flag(({ match }) => match.voided ?? false),
};

export const MATCH_COLUMNS: Columns<ExportedMatch> = {
  id: text(({ match }) => match.id),
  tournament_id: text(({ match }) => match.tournament_id),
  started_at: time(({ match }) => match.started_at),
  ended_at: time(({ match }) => match.ended_at),
  duration_ms: integer(({ match }) => match.duration_ms),
  status: text(({ match }) => match.status),
  reason: text(({ match }) => match.reason),
  detail: text(({ match }) => match.detail),
  rated: flag(({ match }) => match.rated),
  winner: text(({ match }) => match.winner),
  winner_player: text(({ match }) => match.winner_player),
  is_draw: flag(({ match }) => match.is_draw),
  opening: integers(({ match }) => match.opening),
  moves: integers(({ match }) => match.moves),
  losing_ply: integer(({ grading }) => grading?.losing_ply),
  ...sideColumns('a', 'X'),
  ...sideColumns('b', 'O'),
  ...MARK_COLUMNS,
};

function sideColumns(side: 'a' | 'b', player: Player): Columns<ExportedMatch> {
  return {
    [`agent_${side}`]: text(({ match }) => match[`agent_${side}`]),
    [`config_${side}`]: text(({ match }) => match[`config_${side}`]),
    [`kind_${side}`]: text(({ match }) => match[`kind_${side}`]),
    [`model_${side}`]: text((row) => row[player].models.join(', ') || null),
    [`accuracy_${side}`]: real(({ grading }) => grading?.[`accuracy_${side}`]),
    [`calls_${side}`]: integer((row) => row[player].spend.calls),
    ...usageColumns((row: ExportedMatch) => row[player], `_${side}`),
    [`configuration_${side}`]: json((row) => row[player].configuration),
  };
}

export const TURN_COLUMNS: Columns<ExportedTurn> = {
  match_id: text(({ match }) => match.id),
  tournament_id: text(({ match }) => match.tournament_id),
  rated: flag(({ match }) => match.rated),
  ply: integer(({ turn }) => turn.ply),
  player: text(({ turn }) => turn.player),
  agent: text(({ turn }) => turn.agent),
  config_id: text(({ turn }) => decisiveAttempt(turn)?.config_id),
  model: text(({ turn }) => decisiveAttempt(turn)?.model),
  opponent: text(({ match, turn }) => (turn.player === 'X' ? match.agent_b : match.agent_a)),
  position: integers(({ position }) => position),
  column: integer(({ turn }) => turn.column),
  grade: text(({ turn }) => turn.grade),
  mattered: flag(({ turn }) => turn.mattered),
  missed_win: flag(({ turn }) => turn.missed_win),
  missed_block: flag(({ turn }) => turn.missed_block),
  fault: text(({ turn }) => decisiveAttempt(turn)?.fault?.kind),
  attempt_count: integer(({ turn }) => turn.attempts.length),
  latency_ms: real(({ turn }) => turn.attempts.reduce((sum, { latency_ms }) => sum + latency_ms, 0)),
  ...usageColumns(({ turn }: ExportedTurn) => usageOfTurns([turn])),
  prompt: text(({ turn }) => decisiveAttempt(turn)?.prompt),
  reply: text(({ turn }) => decisiveAttempt(turn)?.reply),
  reasoning: text(({ turn }) => decisiveAttempt(turn)?.reasoning),
  reader_version: integer(({ turn }) => decisiveAttempt(turn)?.reader_version),
  attempts: json(({ turn }) => attemptsOf(turn)),
  configuration: json((row) => row[row.turn.player].configuration),
  ...MARK_COLUMNS,
  level: integer(({ turn }) => turn.level),
};

export const ANSWER_COLUMNS: Columns<ExportedAnswer> = {
  exam_id: text(({ exam_id }) => exam_id),
  number: integer(({ number }) => number),
  agent: text(({ agent }) => agent),
  config_id: text(({ config_id }) => config_id),
  model: text(({ attempt }) => attempt.model),
  position: integers(({ position }) => position.moves),
  level: integer(({ position }) => position.level),
  theme: text(({ position }) => position.theme),
  best_columns: integers(({ position }) => position.best_columns),
  column: integer(({ column }) => column),
  outcome: text(({ outcome }) => outcome),
  is_right: flag(({ outcome }) => outcome === 'right'),
  reused_from: text(({ reused_from }) => reused_from),
  started_at: time(({ attempt }) => attempt.started_at),
  latency_ms: real(({ attempt }) => attempt.latency_ms),
  ...usageColumns(({ attempt }: ExportedAnswer) => ({ spend: spendOf(attempt), tokens: attempt.tokens })),
  prompt: text(({ attempt }) => attempt.prompt),
  reply: text(({ attempt }) => attempt.reply),
  reasoning: text(({ attempt }) => attempt.reasoning),
  stderr: text(({ attempt }) => attempt.stderr),
  reader_version: integer(({ attempt }) => attempt.reader_version),
  voided: flag(({ voided }) => voided),
};

export const POSITION_COLUMNS: Columns<SolvedPosition> = {
  position: integers(({ moves }) => moves),
  ply: integer(({ moves }) => moves.length),
  player: text(({ moves }) => playerAt(moves.length)),
  board: text(({ moves }) => boardText(moves)),
  value: text(({ value }) => value),
  columns: texts(({ columns }) => columns),
  best_columns: integers(({ value, columns }) =>
    columns.flatMap((each, column) => (each === value ? column : [])),
  ),
};

/** A turn's attempts. The one that ended it lacks its reply and reasoning, which have columns of their own. */
function attemptsOf(turn: Turn): object[] {
  const decisive = decisiveAttempt(turn);
  return turn.attempts.map((attempt) =>
    attempt === decisive ? omit(attempt, ['reply', 'reasoning']) : attempt,
  );
}

/** The attempt that ended the turn. */
function decisiveAttempt({ attempts }: Turn): TurnAttempt | undefined {
  return attempts.findLast(({ outcome }) => outcome !== 'unused') ?? attempts.at(-1);
}

function usageColumns<Row>(
  usageOf: (row: Row) => { spend: Spend; tokens: Tokens | null },
  suffix = '',
): Columns<Row> {
  const count = (kind: keyof Tokens): Column<Row> => integer((row) => usageOf(row).tokens?.[kind]);
  return {
    [`input_tokens${suffix}`]: count('input'),
    [`output_tokens${suffix}`]: count('output'),
    [`cached_input_tokens${suffix}`]: count('cached_input'),
    [`cache_write_tokens${suffix}`]: count('cache_write'),
    [`reasoning_tokens${suffix}`]: count('reasoning'),
    [`cost_usd${suffix}`]: real((row) => usageOf(row).spend.known_cost_usd),
    [`cost_is_lower_bound${suffix}`]: flag((row) => isLowerBound(usageOf(row).spend)),
  };
}
