/** The texts that describe position values and move grades. */
import { ALL_COLUMNS, type Analysis, counted, type Grade, type Turn, type Value } from '#contracts';

export const VALUE_NAMES: Record<Value, string> = { win: 'Win', draw: 'Draw', loss: 'Loss' };

/** The name of a position's outcome under perfect play, keyed by the position's value for X. */
export const OUTLOOKS: Record<Value, string> = { win: 'X wins', draw: 'Draw', loss: 'O wins' };

export interface Verdict {
  title: string;
  note: string;
}

export const WINNING_MOVE: Verdict = { title: 'Winning move', note: 'Connects four.' };

const NO_CHOICE: Record<Value, string> = {
  win: 'Every column kept the win.',
  draw: 'Every column held the draw.',
  loss: 'The game was already lost.',
};

/** The title and note that describe a graded move. `before` is the position's value for the mover, before the move. */
export function verdictOf(turn: Turn, before: Value, isLosingMove: boolean): Verdict {
  const { title, note } = gradeWords(turn, before);
  const missed = [turn.missed_win && 'a win in one', turn.missed_block && 'a block'].filter(Boolean);
  return {
    title: isLosingMove ? `${title}, and the losing move` : title,
    note: missed.length > 0 ? `${note} Missed ${missed.join(' and ')}.` : note,
  };
}

function gradeWords({ grade, mattered }: Turn, before: Value): Verdict {
  if (grade === 'blunder') return { title: 'Blunder', note: `Turns a ${before} into a loss.` };
  if (grade === 'mistake') return { title: 'Mistake', note: 'Turns a win into a draw.' };
  if (!mattered) return { title: 'Nothing at stake', note: NO_CHOICE[before] };
  return { title: 'Best move', note: before === 'win' ? 'Keeps the win.' : 'Holds the draw.' };
}

const alternatives = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** Names the best columns in this position. */
export function adviceOf({ value, columns }: Analysis): string {
  const best = ALL_COLUMNS.filter((column) => columns[column] === value);
  return `Best was column ${alternatives.format(best.map(String))}.`;
}

export function tallyText({ best, mistake, blunder }: Record<Grade, number>): string {
  if (best + mistake + blunder === 0) return 'No choice mattered';
  const slips = [mistake > 0 && counted(mistake, 'mistake'), blunder > 0 && counted(blunder, 'blunder')];
  return slips.filter(Boolean).join(', ') || counted(best, 'best move');
}
