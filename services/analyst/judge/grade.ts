import {
  type Grading,
  type MatchSummary,
  type MoveGrade,
  type Moves,
  openColumns,
  opponentOf,
  type Player,
  playerAt,
  threatenedColumns,
  winningColumns,
} from '#contracts';
import { levelOf } from './level.ts';
import { type Oracle, valueOfSign } from './oracle.ts';

export type PlayedGame = Pick<MatchSummary, 'moves' | 'opening' | 'winner_player'>;

export function gradeGame(oracle: Oracle, { moves, opening, winner_player }: PlayedGame): Grading {
  // Go from the last move to the first. A position is worth at least what its move led to, which saves searches, and
  // later positions fill the transposition table for earlier ones.
  let after: number = oracle.sign(moves);
  const signs = [after];
  const grades: MoveGrade[] = [];
  for (const [ply, column] of [...moves.entries()].reverse()) {
    const position = moves.slice(0, ply);
    const kept = 0 - after;
    const sign = [1, 0].find((better) => better > kept && oracle.achieves(position, better)) ?? kept;
    if (ply >= opening.length) grades.unshift(gradeMove(oracle, position, column, sign, kept));
    signs.unshift(sign);
    after = sign;
  }
  const values = signs.map((sign, ply) => valueOfSign(playerAt(ply) === 'X' ? sign : -sign));
  // A player who forfeited a position that was not lost has no losing move.
  const wasLostOnTheBoard = values.at(-1) === (winner_player === 'X' ? 'win' : 'loss');
  const lastBlunder =
    winner_player && movesOf(opponentOf(winner_player), grades).findLast(({ grade }) => grade === 'blunder');
  return {
    grades,
    values,
    losing_ply: (wasLostOnTheBoard ? lastBlunder?.ply : null) ?? null,
    accuracy_a: accuracyOf(movesOf('X', grades)),
    accuracy_b: accuracyOf(movesOf('O', grades)),
  };
}

/** The levels of the positions before these plies, which must be in order. Later ones are searched first, as in grading. */
export function levelsOf(
  oracle: Oracle,
  { moves, plies }: { moves: Moves; plies: number[] },
): (number | null)[] {
  return plies
    .toReversed()
    .map((ply) => levelOf(oracle, moves.slice(0, ply)))
    .reverse();
}

function gradeMove(oracle: Oracle, position: Moves, column: number, sign: number, kept: number): MoveGrade {
  const wins = winningColumns(position);
  const threats = threatenedColumns(position);
  const won = wins.includes(column);
  const isBest = kept === sign;
  const mattered = !isBest || hasWorseColumn(oracle, position, sign);
  return {
    ply: position.length,
    grade: isBest ? 'best' : kept < 0 ? 'blunder' : 'mistake',
    mattered,
    missed_win: wins.length > 0 && !won,
    missed_block: threats.length > 0 && !won && !threats.includes(column),
    level: mattered ? levelOf(oracle, position, sign) : null,
  };
}

function hasWorseColumn(oracle: Oracle, position: Moves, sign: number): boolean {
  const edgesFirst = openColumns(position).sort((a, b) => Math.abs(b - 3) - Math.abs(a - 3));
  return sign >= 0 && edgesFirst.some((column) => !oracle.keeps(position, column, sign));
}

function movesOf(player: Player, grades: readonly MoveGrade[]): MoveGrade[] {
  return grades.filter(({ ply }) => playerAt(ply) === player);
}

function accuracyOf(grades: readonly MoveGrade[]): number | null {
  const choices = grades.filter(({ mattered }) => mattered);
  return choices.length === 0
    ? null
    : choices.filter(({ grade }) => grade === 'best').length / choices.length;
}
