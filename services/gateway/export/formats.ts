import { type Options, stringify } from 'csv-stringify/sync';
import { type ExportQuery, markedIfNumeric } from '#contracts';

/** Maps each column's name to the function that computes its value from a row. */
export type Columns<Row> = Record<string, (row: Row) => unknown>;

export interface Format {
  mediaType: string;
  header(names: string[]): string;
  line(record: Record<string, unknown>): string;
}

/** Lists and objects are written as JSON, which also keeps a spreadsheet from reading `[3,3]` as a number. */
const CSV_OPTIONS: Options = {
  record_delimiter: 'windows',
  quoted_match: /[\r\n]/,
  escape_formulas: true,
  // Replace NUL characters, because many readers of CSV stop at one.
  cast: { boolean: String, string: (text) => markedIfNumeric(text).replaceAll('\0', '\uFFFD') },
};

/** Begins every CSV file. Without it, Excel reads UTF-8 as the local code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export const FORMATS: Record<ExportQuery['format'], Format> = {
  csv: {
    mediaType: 'text/csv',
    header: (names) => BYTE_ORDER_MARK + stringify([names], CSV_OPTIONS),
    line: (record) => stringify([Object.values(record)], CSV_OPTIONS),
  },
  jsonl: {
    mediaType: 'application/x-ndjson',
    header: () => '',
    line: (record) => `${JSON.stringify(record)}\n`,
  },
};

export async function* print<Row>(
  rows: AsyncIterable<Row>,
  columns: Columns<Row>,
  format: Format,
): AsyncGenerator<string> {
  const cells = Object.entries(columns);
  yield format.header(Object.keys(columns));
  for await (const row of rows)
    yield format.line(Object.fromEntries(cells.map(([name, cellOf]) => [name, cellOf(row)])));
}
