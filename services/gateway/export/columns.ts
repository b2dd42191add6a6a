/** The columns of the CSV and JSONL exports. Users' scripts read them, so add columns but never rename one. */
import {
  type ExportedMatch,
  isLowerBound,
  type Player,
  type Spend,
  type Tokens,
  type Turn,
  type TurnAttempt,
  usageOfTurns,
} from '#contracts';
import type { Columns } from './formats.ts';
import type { ExportedTurn } from './read.ts';

const MARK_COLUMNS: Columns<ExportedMatch> = {
  own_table_only: ({ match }) => match.own_table_only ?? false,
  voided: ({ match }) => match.voided ?? false,
};

export const MATCH_COLUMNS: Columns<ExportedMatch> = {
  id: ({ match }) => match.id,
  tournament_id: ({ match }) => match.tournament_id,
  started_at: ({ match }) => match.started_at,
  ended_at: ({ match }) => match.ended_at,
  duration_ms: ({ match }) => match.duration_ms,
  status: ({ match }) => match.status,
  reason: ({ match }) => match.reason,
  detail: ({ match }) => match.detail,
  rated: ({ match }) => match.rated,
  winner: ({ match }) => match.winner,
  winner_player: ({ match }) => match.winner_player,
  is_draw: ({ match }) => match.is_draw,
  opening: ({ match }) => match.opening,
  moves: ({ match }) => match.moves,
  losing_ply: ({ grading }) => grading?.losing_ply ?? null,
  ...sideColumns('a', 'X'),
  ...sideColumns('b', 'O'),
  ...MARK_COLUMNS,
};

function sideColumns(side: 'a' | 'b', player: Player): Columns<ExportedMatch> {
  return {
    [`agent_${side}`]: ({ match }) => match[`agent_${side}`],
    [`config_${side}`]: ({ match }) => match[`config_${side}`],
    [`kind_${side}`]: ({ match }) => match[`kind_${side}`],
    [`model_${side}`]: (row) => row[player].models.join(', ') || null,
    [`accuracy_${side}`]: ({ grading }) => grading?.[`accuracy_${side}`] ?? null,
    [`calls_${side}`]: (row) => row[player].spend.calls,
    ...usageColumns((row: ExportedMatch) => row[player], `_${side}`),
    [`configuration_${side}`]: (row) => row[player].configuration,
  };
}

export const TURN_COLUMNS: Columns<ExportedTurn> = {
  match_id: ({ match }) => match.id,
  tournament_id: ({ match }) => match.tournament_id,
  rated: ({ match }) => match.rated,
  ply: ({ turn }) => turn.ply,
  player: ({ turn }) => turn.player,
  agent: ({ turn }) => turn.agent,
  config_id: ({ turn }) => decisiveAttempt(turn)?.config_id ?? null,
  model: ({ turn }) => decisiveAttempt(turn)?.model ?? null,
  opponent: ({ match, turn }) => (turn.player === 'X' ? match.agent_b : match.agent_a),
  position: ({ position }) => position,
  column: ({ turn }) => turn.column,
  grade: ({ turn }) => turn.grade,
  mattered: ({ turn }) => turn.mattered,
  missed_win: ({ turn }) => turn.missed_win,
  missed_block: ({ turn }) => turn.missed_block,
  fault: ({ turn }) => decisiveAttempt(turn)?.fault?.kind ?? null,
  attempt_count: ({ turn }) => turn.attempts.length,
  latency_ms: ({ turn }) => turn.attempts.reduce((sum, { latency_ms }) => sum + latency_ms, 0),
  ...usageColumns(({ turn }: ExportedTurn) => usageOfTurns([turn])),
  prompt: ({ turn }) => decisiveAttempt(turn)?.prompt ?? null,
  reply: ({ turn }) => decisiveAttempt(turn)?.reply ?? null,
  reasoning: ({ turn }) => decisiveAttempt(turn)?.reasoning ?? null,
  reader_version: ({ turn }) => decisiveAttempt(turn)?.reader_version ?? null,
  attempts: ({ turn }) => turn.attempts,
  configuration: (row) => row[row.turn.player].configuration,
  ...MARK_COLUMNS,
};

/** The attempt that ended the turn. */
function decisiveAttempt({ attempts }: Turn): TurnAttempt | undefined {
  return attempts.findLast(({ outcome }) => outcome !== 'unused') ?? attempts.at(-1);
}

function usageColumns<Row>(
  usageOf: (row: Row) => { spend: Spend; tokens: Tokens | null },
  suffix = '',
): Columns<Row> {
  const count = (kind: keyof Tokens) => (row: Row) => usageOf(row).tokens?.[kind] ?? null;
  return {
    [`input_tokens${suffix}`]: count('input'),
    [`output_tokens${suffix}`]: count('output'),
    [`cached_input_tokens${suffix}`]: count('cached_input'),
    [`cache_write_tokens${suffix}`]: count('cache_write'),
    [`reasoning_tokens${suffix}`]: count('reasoning'),
    [`cost_usd${suffix}`]: (row) => usageOf(row).spend.known_cost_usd,
    [`cost_is_lower_bound${suffix}`]: (row) => isLowerBound(usageOf(row).spend),
  };
}
