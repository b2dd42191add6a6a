import type { ApiClient, MatchDetail, MatchSummary, Query, Turn, TurnAttempt } from '#contracts';
import { type Columns, tableText } from '../terminal/table.ts';
import { durationText, inert, jsonText, paint, truncate } from '../terminal/text.ts';
import { forfeitText } from './forfeit-text.ts';
import { gradeText, gradingLines } from './grading-text.ts';
import { boardDrawing, resultText, titleText, unratedLines } from './match-text.ts';
import { usageLines } from './usage-text.ts';

const MAX_REPLY_CHARACTERS = 60;
const NONE = '-';

const MATCH_COLUMNS: Columns<MatchSummary> = {
  ID: (match) => match.id,
  'STARTED (UTC)': (match) => match.started_at.slice(0, 16).replace('T', ' '),
  X: (match) => match.agent_a,
  O: (match) => match.agent_b,
  WINNER: (match) => (match.winner === null ? NONE : `${match.winner} (${match.winner_player})`),
  RESULT: (match) => `${match.reason ?? match.status}${match.voided ? ' (void)' : ''}`,
  MOVES: (match) => match.moves.length,
};

const CALL_COLUMNS: Columns<{ turn: Turn; attempt: TurnAttempt }> = {
  PLY: ({ turn }) => turn.ply,
  AGENT: ({ turn }) => `${turn.agent} (${turn.player})`,
  COLUMN: ({ turn, attempt }) =>
    attempt.outcome === 'moved' ? (turn.column ?? NONE) : (attempt.fault?.kind ?? attempt.outcome),
  GRADE: ({ turn, attempt }) => (attempt.outcome === 'moved' ? (gradeText(turn) ?? NONE) : NONE),
  TIME: ({ attempt }) => durationText(attempt.latency_ms),
  TOKENS: ({ attempt: { tokens } }) => (tokens === null ? NONE : tokens.input + tokens.output),
  COST: ({ attempt: { cost_usd } }) => (cost_usd === null ? NONE : `$${cost_usd.toFixed(4)}`),
  REPLY: ({ attempt }) => truncate(inert(attempt.reply), MAX_REPLY_CHARACTERS),
};

export async function listMatches(api: ApiClient, query: Query, json: boolean): Promise<void> {
  const { items, nextCursor } = await api.history(query);
  if (json) console.log(jsonText(items));
  else if (items.length > 0) console.log(tableText(items, MATCH_COLUMNS));
  else console.log('No matches found. `agora play minimax random` plays one.');
  if (nextCursor !== null) console.error(`For older matches, add --cursor=${inert(nextCursor)}`);
}

export async function showMatch(api: ApiClient, id: string, json: boolean): Promise<void> {
  const match = await api.matchDetail(id, json ? 'all' : 'none');
  console.log(json ? jsonText(match) : detailText(match));
}

function detailText(match: MatchDetail): string {
  const calls = match.turns.flatMap((turn) => turn.attempts.map((attempt) => ({ turn, attempt })));
  const facts = [
    `started ${match.started_at}`,
    match.duration_ms !== null && `took ${durationText(match.duration_ms)}`,
    match.opening.length > 0 && `opening ${match.opening.join(',')}`,
    match.own_table_only && "rated only in its tournament's table",
    match.voided && 'void',
  ];
  return [
    `${titleText(match)}\n${paint('dim', facts.filter(Boolean).join(', '))}`,
    boardDrawing(match.moves),
    [resultText(match), ...unratedLines(match), ...gradingLines(match)].join('\n'),
    calls.length > 0 && tableText(calls, CALL_COLUMNS),
    usageLines(match).join('\n'),
    forfeitText(match),
  ]
    .filter(Boolean)
    .join('\n\n');
}
