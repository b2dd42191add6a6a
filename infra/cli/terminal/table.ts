import { inert, paint } from './text.ts';

/** Maps each column's heading to the function that gives a row's cell. */
export type Columns<Row> = Record<string, (row: Row) => string | number>;

export function tableText<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const body = rows.map((row) => Object.values(columns).map((cellOf) => inert(String(cellOf(row)))));
  const widths = headings.map((heading, index) =>
    Math.max(heading.length, ...body.map((cells) => cells[index]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd();
  return [paint('bold', line(headings)), ...body.map(line)].join('\n');
}
