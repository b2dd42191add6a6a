/** An exam's results as a table for publication. */
import { costText, isLowerBound, knownCostOf } from '../agents/spend.ts';
import { shareText } from '../ratings/figures.ts';
import { LOWER_BOUND_NOTE } from '../ratings/paper-table.ts';
import {
  type CsvColumn,
  captionedTable,
  csvTable,
  type PaperColumn,
  type PaperFormat,
} from '../tables/table.ts';
import { counted } from '../text.ts';
import { answerOutcomeSchema } from './answer.ts';
import { themeSchema } from './position.ts';
import type { ExamResult, ExamScore, ExamView } from './view.ts';

const UNKNOWN = 'n/a';

export function examPaperTable(format: PaperFormat, exam: ExamView): string {
  if (format === 'csv') return csvTable(exam.results, csvColumnsFor(exam));
  const columns: (PaperColumn<ExamResult> | false)[] = [
    { heading: 'Rank', isKey: true, cell: (row) => rankOf(row, exam) ?? UNKNOWN },
    { heading: 'Agent', isText: true, isKey: true, cell: ({ agent }) => agent },
    exam.results.some(({ models }) => models.length > 0) && {
      heading: 'Model',
      isText: true,
      cell: ({ models }) => models.join(', '),
    },
    ...scoreColumnsFor(exam),
    {
      heading: 'USD',
      cell: ({ answers_spend }) =>
        costText(answers_spend, (usd) => usd.toLocaleString('en', { maximumSignificantDigits: 3 })).replace(
          'unknown',
          UNKNOWN,
        ),
    },
  ];
  return captionedTable(
    format,
    exam.results,
    columns.filter((column) => column !== false),
    examMethodOf(exam),
  );
}

/** The columns that the table for a paper shares with the one in the terminal. */
export function scoreColumnsFor(exam: ExamView): PaperColumn<ExamResult>[] {
  const rateText = (rate: number | null): string => (rate === null ? UNKNOWN : shareText(rate));
  return [
    { heading: 'Score', cell: (row) => `${pointsText(row.score)}${isProvisional(row, exam) ? '†' : ''}` },
    { heading: '95% interval', cell: pointsRangeText },
    ...(exam.results.length > 1 ? [{ heading: 'Gap to next', cell: gapText }] : []),
    { heading: 'Right', cell: ({ right, answered }) => `${right}/${answered}` },
    { heading: 'Illegal', cell: ({ illegal_rate }) => rateText(illegal_rate) },
    { heading: 'Unreadable', cell: ({ unreadable_rate }) => rateText(unreadable_rate) },
  ];
}

export function examMethodOf(exam: ExamView): string {
  const { positions, bank, seed, results, spend, voided, comparison } = exam;
  const reused = results.reduce((sum, result) => sum + result.reused, 0);
  return [
    voided && 'This exam is void.',
    `Connect Four exam: ${comparison ? 'up to ' : ''}${counted(positions, 'position')} for each agent, drawn from bank ${bank} (seed ${seed}) and labelled by an exact solver.`,
    'A score of 0 is what guessing among the open columns earns, and 100 is perfect. An illegal, unreadable, late or crashed answer is wrong.',
    `The intervals are Wilson's, adjusted for the fixed mix of levels.`,
    results.length > 1 &&
      'The gap to the next agent is taken on the positions that both answered, with its own 95% interval.',
    `Total spend: ${costText(spend)} in ${counted(spend.calls, 'call')}.`,
    reused > 0 && `${counted(reused, 'answer')} came from earlier exams; each agent's cost includes them.`,
    results.some(({ answers_spend }) => isLowerBound(answers_spend) && knownCostOf(answers_spend) !== null) &&
      LOWER_BOUND_NOTE,
    ...results.map(mixedModelsNoteOf),
    provisionalNoteOf(exam),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Warns that several models answered for an agent. Null if they did not. */
export function mixedModelsNoteOf({ agent, mixed_models }: ExamResult): string | null {
  return mixed_models ? `Several models answered for ${agent}, so its score describes none of them.` : null;
}

/** Explains the † beside a provisional score. Null if no score is provisional. */
export function provisionalNoteOf(exam: ExamView): string | null {
  if (!exam.results.some((row) => isProvisional(row, exam))) return null;
  const causes: Record<ExamView['status'], string> = {
    running: 'the exam is still running',
    paused: 'the exam is paused',
    cancelled: 'the exam was cancelled',
    finished: exam.comparison
      ? 'the comparison stopped at its verdict, and these intervals do not allow for that'
      : 'some answers are missing',
  };
  return `† Provisional: ${causes[exam.status]}. It has ${exam.answered} of ${counted(exam.total, 'answer')}.`;
}

/** A score, or a difference of scores, to one decimal. */
export function pointsText(points: number | null): string {
  // Adding 0 turns a rounded -0 into 0.
  return points === null ? UNKNOWN : (Math.round(points * 10) / 10 + 0).toFixed(1);
}

export function pointsRangeText({ low, high }: Pick<ExamScore, 'low' | 'high'>): string {
  return low === null || high === null ? UNKNOWN : `${boundText(low)} to ${boundText(high)}`;
}

/** A bound close to 0 gets more digits, because its sign decides whether a difference is significant. */
function boundText(bound: number): string {
  const precise = Number(bound.toFixed(3));
  return precise !== 0 && Math.abs(bound) <= 0.05 ? String(precise) : pointsText(bound);
}

/** The levels that the exam has asked about so far, in order. */
export function levelsOf({ results }: ExamView): number[] {
  return [...new Set(results.flatMap(({ by_level }) => by_level.map(({ level }) => level)))].sort(
    (a, b) => a - b,
  );
}

function gapText({ gap_to_next: gap }: ExamResult): string {
  return gap ? `${pointsText(gap.difference)} (${pointsRangeText(gap)})` : '';
}

function isProvisional({ answered }: ExamResult, { positions }: ExamView): boolean {
  return answered < positions;
}

/** Equal scores share a rank. */
function rankOf({ score }: ExamResult, { results }: ExamView): number | null {
  return score === null
    ? null
    : 1 + results.filter((other) => other.score !== null && other.score > score).length;
}

/** Add new columns last, for programs that read by position. */
function csvColumnsFor(exam: ExamView): CsvColumn<ExamResult>[] {
  type Column = CsvColumn<ExamResult>;
  const plain = (field: keyof ExamResult): Column => [field, (row) => row[field]];
  return [
    ['rank', (row) => rankOf(row, exam)],
    ...(['agent', 'config_id'] as const).map(plain),
    ['model', ({ models }) => models.join(', ')],
    ...(['score', 'low', 'high'] as const).map(plain),
    ['provisional', (row) => isProvisional(row, exam)],
    ['gap_to_next', ({ gap_to_next }) => gap_to_next?.difference],
    ['gap_low', ({ gap_to_next }) => gap_to_next?.low],
    ['gap_high', ({ gap_to_next }) => gap_to_next?.high],
    ...(['answered', 'reused', 'illegal_rate', 'unreadable_rate'] as const).map(plain),
    ...answerOutcomeSchema.options.map((outcome): Column => [outcome, ({ outcomes }) => outcomes[outcome]]),
    ['input_tokens', ({ tokens }) => tokens?.input],
    ['output_tokens', ({ tokens }) => tokens?.output],
    ['spent_usd', ({ spend }) => knownCostOf(spend)],
    ['answers_cost_usd', ({ answers_spend }) => knownCostOf(answers_spend)],
    ['cost_is_lower_bound', ({ spend, answers_spend }) => isLowerBound(spend) || isLowerBound(answers_spend)],
    ['bank', () => exam.bank],
    ['seed', () => exam.seed],
    ['voided', () => exam.voided],
    ...themeSchema.options.map(
      (theme): Column => [
        `score_${theme}`,
        ({ by_theme }) => by_theme.find((cell) => cell.theme === theme)?.score,
      ],
    ),
    ...levelsOf(exam).map(
      (level): Column => [
        `score_level_${level}`,
        ({ by_level }) => by_level.find((cell) => cell.level === level)?.score,
      ],
    ),
  ];
}
