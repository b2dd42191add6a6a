/** What the formats of a published table share. */

/** A column whose cells are already formatted, but not yet escaped. */
export interface FilledColumn {
  heading: string;
  cells: string[];
  /** Text is aligned left, and may wrap. Figures are aligned right. */
  isText?: true;
  /** Whether the column identifies the row. A LaTeX table that is split into panels repeats it in each. */
  isKey?: true;
}

/** The columns as rows of cells, with the headings first. */
export function rowsOf(columns: readonly FilledColumn[]): string[][] {
  const body = (columns[0]?.cells ?? []).map((_, row) => columns.map(({ cells }) => cells[row] ?? ''));
  return [columns.map(({ heading }) => heading), ...body];
}

/** Removes control characters. A provider chooses a model's name, which must not break a row or control a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ' ');
}
