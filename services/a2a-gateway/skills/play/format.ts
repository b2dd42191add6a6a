/** Formats a match for the caller, and parses the caller's moves. */
import { z } from 'zod';
import {
  accept,
  boardOf,
  boardText,
  columnSchema,
  type MatchEvent,
  type MatchState,
  openColumns,
  opponentOf,
  type Player,
  parseJson,
  type Result,
  refuse,
  seatOf,
  summaryOf,
} from '#contracts';
import type { Part, Report } from '../../skill.ts';
import { fieldsOf, textAndData, textOf } from '../parts.ts';

const NUMBER = /^\s*-?\d+(\.\d+)?\s*$/;
const MOVE_RULE = 'Send {"column": 0 to 6}, or the bare number as text.';

const numberLike = (value: unknown): unknown =>
  typeof value === 'string' && NUMBER.test(value) ? Number(value) : value;

const moveSchema = z.object({
  column: z.preprocess(numberLike, columnSchema),
  ply: z.preprocess(numberLike, z.int('ply is the number of moves so far').optional()),
});
export type Move = z.infer<typeof moveSchema>;

export function moveOf(parts: readonly Part[]): Result<Move> {
  const bare = parts.flatMap((part) =>
    part.kind === 'data' && typeof part.data === 'number' ? part.data : [],
  );
  const fields = { column: bare[0], ...moveInText(textOf(parts, ' ')), ...fieldsOf(parts) };
  if (fields.column === undefined) return refuse(400, `That is no move. ${MOVE_RULE}`);
  const move = moveSchema.safeParse(fields);
  return move.success ? accept(move.data) : refuse(400, `That is no move: ${move.error.issues[0]?.message}.`);
}

/** Accepts a bare number or JSON text, for clients that cannot send a data part. */
function moveInText(text: string): object {
  if (NUMBER.test(text)) return { column: text };
  const data = parseJson(text) ?? null;
  return fieldsOf([{ kind: 'data', data }]);
}

function positionOf({ match_id, moves, ...setup }: MatchState, side: Player): object {
  const opponent = seatOf({ match_id, ...setup }, opponentOf(side)).id;
  return { game_id: match_id, side, opponent, ply: moves.length, moves, board: boardOf(moves) };
}

function picture({ moves }: MatchState): string {
  return `${boardText(moves)}\n0 1 2 3 4 5 6`;
}

export function yourTurn(state: MatchState, side: Player, refused: string | null): Part[] {
  const { moves, match_id } = state;
  const legal_columns = openColumns(moves);
  const last =
    moves.length > 0 ? `${seatOf(state, opponentOf(side)).id} played column ${moves.at(-1)}. ` : '';
  const { timeout_ms } = seatOf(state, side);
  const lines = [
    ...(refused ? [refused] : []),
    `${last}Your turn, as ${side}, at ply ${moves.length} of match ${match_id}.`,
    picture(state),
    `Legal columns: ${legal_columns.join(', ')}. ${MOVE_RULE} A turn lasts ${timeout_ms / 1000} s.`,
  ];
  return textAndData(lines.join('\n'), { ...positionOf(state, side), legal_columns, timeout_ms, refused });
}

export function theirTurn(state: MatchState, side: Player): Part[] {
  return textAndData(
    `Waiting for ${seatOf(state, opponentOf(side)).id}.\n${picture(state)}`,
    positionOf(state, side),
  );
}

export function endOf(event: MatchEvent, side: Player, origin: string): Report {
  const { id, status, reason, detail, winner, winner_player, winning_cells } = summaryOf(event);
  const decided = winner_player === side ? 'win' : 'loss';
  const undecided = status === 'cancelled' ? 'cancelled' : 'draw';
  const result = winner_player ? decided : undecided;
  const headline = {
    win: 'You won.',
    loss: `${winner} won.`,
    draw: 'The match is a draw.',
    cancelled: 'The match was cancelled.',
  }[result];
  const url = `${origin}/api/game/${id}`;
  const outcome = { result, reason, detail, winner, winner_player, winning_cells, url };
  const parts = textAndData(`${[headline, detail ?? []].flat().join(' ')}\n${picture(event.data)}`, {
    ...positionOf(event.data, side),
    ...outcome,
  });
  const state = status === 'cancelled' ? 'canceled' : 'completed';
  return { state, parts, artifacts: [{ id: 'result', name: 'result', parts }] };
}
