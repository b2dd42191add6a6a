import { uniqBy } from 'es-toolkit';
import { type Blunder, boardOf, type Grading, type MatchSummary, type Player, playerAt } from '#contracts';

const MAX_WORST_BLUNDERS = 10;

/** A player's blunders: moves that led to a lost position, and missed wins in one move that left only a draw. */
export function blundersOf(match: MatchSummary, { grades, values }: Grading, player: Player): Blunder[] {
  return grades.flatMap(({ ply, grade, missed_win, missed_block }) => {
    const column = match.moves[ply];
    const isBlunder = grade === 'blunder' || (grade === 'mistake' && missed_win);
    if (!isBlunder || playerAt(ply) !== player || column === undefined) return [];
    return {
      match_id: match.id,
      opponent: player === 'X' ? match.agent_b : match.agent_a,
      ply,
      moves: match.moves.slice(0, ply),
      column,
      threw_away: values[ply] === 'draw' ? 'draw' : 'win',
      missed_win,
      missed_block,
    };
  });
}

/** The worst blunders, worst first, without duplicates. Ties are broken fully, so the input's order does not matter. */
export function worstOf(blunders: readonly Blunder[]): Blunder[] {
  const sorted = blunders.toSorted(
    (a, b) => severityOf(b) - severityOf(a) || a.ply - b.ply || a.match_id.localeCompare(b.match_id),
  );
  return uniqBy(sorted, ({ moves, column }) => `${boardOf(moves)} ${column}`).slice(0, MAX_WORST_BLUNDERS);
}

function severityOf({ missed_win, missed_block, threw_away }: Blunder): number {
  return 4 * Number(missed_win) + 2 * Number(missed_block) + Number(threw_away === 'win');
}
