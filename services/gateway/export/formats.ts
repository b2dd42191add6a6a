import { type Options, stringify } from 'csv-stringify/sync';
import { mapValues } from 'es-toolkit';
import { type ExportQuery, markedIfNumeric } from '#contracts';
import type { Columns } from './column.ts';
import { printParquet } from './parquet.ts';

export interface Format {
  contentType: string;
  print<Row>(rows: AsyncIterable<Row>, columns: Columns<Row>): AsyncIterable<string | Uint8Array>;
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
  csv: { contentType: 'text/csv; charset=utf-8', print: printCsv },
  jsonl: { contentType: 'application/x-ndjson; charset=utf-8', print: printJsonLines },
  parquet: { contentType: 'application/vnd.apache.parquet', print: printParquet },
};

async function* printCsv<Row>(rows: AsyncIterable<Row>, columns: Columns<Row>): AsyncGenerator<string> {
  const inOrder = Object.values(columns);
  yield BYTE_ORDER_MARK + stringify([Object.keys(columns)], CSV_OPTIONS);
  for await (const row of rows) yield stringify([inOrder.map(({ cellOf }) => cellOf(row))], CSV_OPTIONS);
}

async function* printJsonLines<Row>(rows: AsyncIterable<Row>, columns: Columns<Row>): AsyncGenerator<string> {
  for await (const row of rows) yield `${JSON.stringify(mapValues(columns, ({ cellOf }) => cellOf(row)))}\n`;
}
