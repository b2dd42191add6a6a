import { extname } from 'node:path';
import { EXPORT_FORMATS } from '#contracts';
import { UsageError } from '../../stack/errors.ts';

/** An export's format: the file name's extension, which must agree with `asked`. With none, `asked` or else CSV. */
export function formatOfFile(path: string | undefined, asked: string | undefined): string {
  const extension = extname(path ?? '');
  if (extension === '') return asked ?? 'csv';
  const named = extension
    .slice(1)
    .toLowerCase()
    .replace(/^ndjson$/, 'jsonl');
  if (!EXPORT_FORMATS.some((format) => format === named)) {
    throw new UsageError(
      `Agora does not write ${extension} files. End the name in .csv, .jsonl or .parquet.`,
    );
  }
  if (asked !== undefined && asked !== named)
    throw new UsageError(
      `The name ends in ${extension}, but the format asked for is ${asked}. Change one of them.`,
    );
  return named;
}
