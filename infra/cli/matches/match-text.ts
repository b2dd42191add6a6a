/** Formats a match for a terminal, live or from history. */
import {
  ALL_COLUMNS,
  boardOf,
  type Cell,
  lastCell,
  type MatchSummary,
  type Moves,
  type Outcome,
  type Player,
  whyUnrated,
  winningCells,
} from '#contracts';
import { inert, paint } from '../terminal/text.ts';

const COLOURS = { X: 'red', O: 'yellow' } as const;

export function seatText(agent: string, player: Player): string {
  return `${agent} (${paint(COLOURS[player], player)})`;
}

export function titleText({ agent_a, agent_b }: Pick<MatchSummary, 'agent_a' | 'agent_b'>): string {
  return `${seatText(agent_a, 'X')} against ${seatText(agent_b, 'O')}`;
}

/** The board, top row first. Brackets mark the winning line, or else the last move, so colour is optional. */
export function boardDrawing(moves: Moves): string {
  const marked = winningCells(moves) ?? [lastCell(moves)];
  const cellText = (disc: Player | '.', [row, column]: Cell): string => {
    if (disc === '.') return paint('dim', ' · ');
    const isMarked = marked.some((cell) => cell?.[0] === row && cell[1] === column);
    return paint(COLOURS[disc], isMarked ? `[${disc}]` : ` ${disc} `);
  };
  const rows = boardOf(moves).map(
    (discs, row) => `│${discs.map((disc, column) => cellText(disc, [row, column])).join('')}│`,
  );
  const floor = `└${'───'.repeat(ALL_COLUMNS.length)}┘`;
  return [...rows.toReversed(), floor, `  ${ALL_COLUMNS.join('  ')}`].join('\n');
}

type Ending = Pick<MatchSummary, 'reason'> & Pick<Outcome, 'winner' | 'winner_player' | 'detail'>;

export function resultText({ reason, winner, winner_player, detail }: Ending): string {
  if (reason === null) return 'Still playing.';
  if (reason === 'draw') return 'A draw: the board is full.';
  const why = detail === null ? '' : ` ${inert(detail)}`;
  if (winner === null || winner_player === null) return `Ended with no winner (${reason}).${why}`;
  const how = reason === 'connect_four' ? 'with four in a row' : `by forfeit (${reason})`;
  return `${seatText(winner, winner_player)} wins ${how}.${why}`;
}

/** Says why a match is unrated. Returns no line for a rated match. */
export function unratedLines(match: MatchSummary): string[] {
  const why = whyUnrated(match);
  return why === null ? [] : [`Unrated. ${inert(why)}`];
}
