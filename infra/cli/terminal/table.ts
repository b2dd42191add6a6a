import { panelsOf } from '#contracts';
import { inert, paint } from './text.ts';

const GAP = '  ';
const MAX_PANEL_CHARS = 120;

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
      .join(GAP)
      .trimEnd();
  return [paint('bold', line(headings)), ...body.map(line)].join('\n');
}

/** A table that is split into several if it is over 120 characters wide. Each of them begins with the `keys`. */
export function panelledText<Row>(rows: readonly Row[], keys: Columns<Row>, columns: Columns<Row>): string {
  const all = Object.entries({ ...keys, ...columns }).map(([heading, cellOf]) => ({
    heading,
    cellOf,
    isKey: heading in keys || undefined,
    width: GAP.length + Math.max(heading.length, ...rows.map((row) => inert(String(cellOf(row))).length)),
  }));
  return panelsOf(all, ({ width }) => width, MAX_PANEL_CHARS + GAP.length)
    .map((panel) =>
      tableText(rows, Object.fromEntries(panel.map(({ heading, cellOf }) => [heading, cellOf]))),
    )
    .join('\n\n');
}
