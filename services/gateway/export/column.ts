/** A column of an export: its type, which Parquet needs before the first row, and how to get its value from a row. */

interface Values {
  text: string;
  integer: number;
  real: number;
  flag: boolean;
  /** An ISO 8601 time. */
  time: string;
  integers: readonly number[];
  texts: readonly (string | null)[];
  json: object;
}

export type ColumnType = keyof Values;

export interface Column<Row> {
  type: ColumnType;
  cellOf(row: Row): unknown;
}

export type Columns<Row> = Record<string, Column<Row>>;

type Declare<Value> = <Row>(cellOf: (row: Row) => Value | null | undefined) => Column<Row>;

function declarerOf<Type extends ColumnType>(type: Type): Declare<Values[Type]> {
  return (cellOf) => ({ type, cellOf: (row) => cellOf(row) ?? null });
}

export const text = declarerOf('text');
export const integer = declarerOf('integer');
export const real = declarerOf('real');
export const flag = declarerOf('flag');
export const time = declarerOf('time');
export const integers = declarerOf('integers');
export const texts = declarerOf('texts');
export const json = declarerOf('json');
