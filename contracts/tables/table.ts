/** Tables for publication, from rows of any kind: Markdown and LaTeX with a caption, and CSV. */
import { markedIfNumeric } from '../text.ts';
import { type FilledColumn, oneLine, rowsOf } from './cells.ts';
import { latexTable } from './latex.ts';

export const PAPER_FORMATS = ['markdown', 'latex', 'csv'] as const;
export type PaperFormat = (typeof PAPER_FORMATS)[number];

export interface PaperColumn<Row> extends Omit<FilledColumn, 'cells'> {
  cell(row: Row): string | number;
}

export type CsvColumn<Row> = [heading: string, valueOf: (row: Row) => unknown];

/** A Markdown or LaTeX table. The cells and the caption are plain text, in which †, ‡, – and ≥ may be used. */
export function captionedTable<Row>(
  format: Exclude<PaperFormat, 'csv'>,
  rows: readonly Row[],
  columns: readonly PaperColumn<Row>[],
  caption: string,
): string {
  const filled = columns.map(({ cell, ...column }) => ({
    ...column,
    cells: rows.map((row) => String(cell(row))),
  }));
  return (format === 'latex' ? latexTable : markdownTable)(filled, caption);
}

function markdownTable(columns: readonly FilledColumn[], caption: string): string {
  const [head = [], ...body] = rowsOf(columns).map((cells) => cells.map(markdownText));
  const rule = columns.map(({ isText }) => (isText ? ':--' : '--:'));
  const lines = [head, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`);
  // A dollar sign in a caption is an amount, and stays as it is.
  return [...lines, '', caption.split('$').map(markdownText).join('$')].join('\n');
}

function markdownText(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|~&$]/g, '\\$&');
}

export function csvTable<Row>(rows: readonly Row[], columns: readonly CsvColumn<Row>[]): string {
  return [columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, cell]) => cell(row)))]
    .map((cells) => cells.map(csvCell).join(','))
    .join('\n');
}

function csvCell(value: unknown): string {
  if (typeof value !== 'string') return String(value ?? '');
  // Prefix text that a spreadsheet would run as a formula with an apostrophe.
  const text = markedIfNumeric(oneLine(value)).replace(/^\s*[=+\-@]/, "'$&");
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
