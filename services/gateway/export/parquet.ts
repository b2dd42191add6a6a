/** Writes Parquet as a stream, one row group at a time. */
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Columns, ColumnType } from './column.ts';

/** A row group ends at the first of these limits. The last keeps a slow export's connection from going idle. */
const MAX_GROUP = { rows: 10_000, chars: 8 * 1024 * 1024, ms: 20_000 };

type Leaf = Pick<SchemaElement, 'type' | 'converted_type'>;
const TEXT: Leaf = { type: 'BYTE_ARRAY', converted_type: 'UTF8' };
const INTEGER: Leaf = { type: 'INT64' };

/** `encode` turns a cell that is not null into what the writer takes. */
const TYPES: Record<ColumnType, { leaf: Leaf; isList?: boolean; encode?(cell: never): unknown }> = {
  text: { leaf: TEXT },
  integer: { leaf: INTEGER, encode: BigInt },
  real: { leaf: { type: 'DOUBLE' } },
  flag: { leaf: { type: 'BOOLEAN' } },
  time: {
    leaf: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' },
    encode: (iso: string) => new Date(iso),
  },
  integers: { leaf: { type: 'INT32' }, isList: true },
  texts: { leaf: TEXT, isList: true },
  json: { leaf: TEXT, encode: JSON.stringify },
};

export async function* printParquet<Row>(
  rows: AsyncIterable<Row>,
  columns: Columns<Row>,
): AsyncGenerator<Uint8Array> {
  const columnData = Object.entries(columns).map(([name, column]) => ({
    name,
    column,
    data: [] as unknown[],
  }));
  const schema = columnData.flatMap(({ name, column }) => schemaOf(name, column.type));
  const bytes = new ByteWriter();
  const file = new ParquetWriter({
    writer: bytes,
    schema: [{ name: 'root', num_children: columnData.length }, ...schema],
  });
  const takeBytes = (): Uint8Array => {
    const written = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };
  const writeGroup = async (): Promise<void> => {
    const group = columnData.map(({ name, data }) => ({ name, data: data.splice(0) }));
    await file.write({ columnData: group, rowGroupSize: MAX_GROUP.rows });
  };

  yield takeBytes();
  let group = { rows: 0, chars: 0, began: Date.now() };
  for await (const row of rows) {
    for (const { column, data } of columnData) {
      const cell = column.cellOf(row);
      const encoded = cell === null ? null : (TYPES[column.type].encode?.(cell as never) ?? cell);
      if (typeof encoded === 'string') group.chars += encoded.length;
      data.push(encoded);
    }
    group.rows++;
    const isFull = group.rows >= MAX_GROUP.rows || group.chars >= MAX_GROUP.chars;
    if (!isFull && Date.now() - group.began < MAX_GROUP.ms) continue;
    await writeGroup();
    yield takeBytes();
    group = { rows: 0, chars: 0, began: Date.now() };
  }
  await writeGroup();
  await file.finish();
  yield takeBytes();
}

function schemaOf(name: string, type: ColumnType): SchemaElement[] {
  const { leaf, isList } = TYPES[type];
  if (!isList) return [{ name, repetition_type: 'OPTIONAL', ...leaf }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'OPTIONAL', ...leaf },
  ];
}
