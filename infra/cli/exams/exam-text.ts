import {
  costText,
  counted,
  type ExamResult,
  type ExamScore,
  type ExamSummary,
  type ExamView,
  levelsOf,
  mixedModelsNoteOf,
  provisionalNoteOf,
  scoreColumnsFor,
  themeSchema,
} from '#contracts';
import { runListText, runProgressText, timeLeftText } from '../runs/run-text.ts';
import { commandText } from '../terminal/command-text.ts';
import { type Columns, panelledText, tableText } from '../terminal/table.ts';

export function progressText(exam: ExamView): string {
  return runProgressText(exam, {
    share: exam.answered / exam.total,
    count: `${exam.answered} of ${exam.total} answered`,
    outlook: timeLeftText(exam.time_left_ms),
    voidNote: 'This exam is void: its answers are left out of every figure, and are never reused.',
  });
}

export function resultText(exam: ExamView): string {
  const { results } = exam;
  if (exam.answered === 0) return 'No position has been answered.';
  const scores = panelledText(
    results,
    { Agent: (row) => row.agent },
    {
      ...Object.fromEntries(scoreColumnsFor(exam).map(({ heading, cell }) => [heading, cell])),
      ...(results.some(({ tokens }) => tokens) && { 'Tokens in/out': tokensCell }),
      Cost: (row) => costText(row.spend),
      Reused: (row) => row.reused,
    },
  );
  const legend = [
    'A score of 0 is chance and 100 is perfect.',
    results.length > 1 && 'A gap whose interval includes 0 may be luck.',
  ];
  const levels = levelsOf(exam).map(
    (level): Part => [`L${level}`, (row) => row.by_level.find((cell) => cell.level === level)],
  );
  const themes = themeSchema.options.map(
    (theme): Part => [theme, (row) => row.by_theme.find((cell) => cell.theme === theme)],
  );
  return [
    [
      scores,
      legend.filter(Boolean).join(' '),
      provisionalNoteOf(exam),
      ...results.map(mixedModelsNoteOf),
      ...results.map(faultsText),
    ]
      .filter(Boolean)
      .join('\n'),
    `Scores by level, which is the plies of look-ahead that a position needs:\n${partsTable(results, levels)}`,
    `Scores by theme:\n${partsTable(results, themes)}`,
  ].join('\n\n');
}

/** A level or a theme: its heading, and how to find an agent's score on it. */
type Part = [heading: string, find: (row: ExamResult) => ExamScore | undefined];

/** Scores on parts of the exam. The last row says how many positions each part has, as a small part says little. */
function partsTable(results: readonly ExamResult[], parts: readonly Part[]): string {
  const scoreRows = results.map((row) => [
    row.agent,
    ...parts.map(([, find]) => wholePoints(find(row)?.score)),
  ]);
  const sizes = parts.map(([, find]) => Math.max(...results.map((row) => find(row)?.answered ?? 0)));
  const headings = ['Agent', ...parts.map(([heading]) => heading)];
  const columns: Columns<(string | number)[]> = Object.fromEntries(
    headings.map((heading, index) => [heading, (cells) => cells[index] ?? '']),
  );
  return tableText([...scoreRows, ['(positions)', ...sizes]], columns);
}

function wholePoints(score: number | null | undefined): string | number {
  return score === null || score === undefined ? '-' : Math.round(score);
}

function tokensCell({ tokens }: ExamResult): string {
  return tokens ? `${tokens.input.toLocaleString('en')}/${tokens.output.toLocaleString('en')}` : '-';
}

/** The faults that have no column, but lower the score as wrong answers do. */
function faultsText({ agent, answered, outcomes }: ExamResult): string | null {
  const faults = [
    outcomes.crashed > 0 && `crashed on ${outcomes.crashed}`,
    outcomes.timeout > 0 && `timed out on ${outcomes.timeout}`,
    outcomes.cut_off > 0 && `was cut off at its token limit on ${outcomes.cut_off}`,
  ].filter(Boolean);
  return faults.length > 0
    ? `${agent} ${faults.join(', and ')} of ${counted(answered, 'position')}. These count as wrong.`
    : null;
}

export function nextSteps({ id, agents, positions, seed, bank }: ExamView): string {
  const again = `exam ${agents.join(' ')} NEW-AGENT --positions ${positions} --seed=${seed} --bank ${bank}`;
  return [
    `The seed was ${seed}. To add an agent later, and pay only for its answers:`,
    `  ${commandText(again)}`,
    `As a table for a paper: ${commandText(`exam show ${id} --format latex`)}`,
  ].join('\n');
}

export function listText(exams: readonly ExamSummary[]): string {
  if (exams.length === 0) return `No exams yet. Try \`${commandText('exam random greedy minimax')}\`.`;
  return runListText(exams, {
    Answered: (row) => `${row.answered}/${row.total}`,
    Seed: (row) => row.seed,
    Cost: (row) => costText(row.spend),
  });
}
