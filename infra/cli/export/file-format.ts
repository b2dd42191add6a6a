import { extname } from 'node:path';
import { UsageError } from '../../stack/errors.ts';

/**
 * The format in which to write a file: the one that was asked for, or else the one that its name ends in. A name
 * with no extension, such as /dev/stdout, takes any. The first of `formats` is the default.
 */
export function formatOfFile(
  path: string | undefined,
  asked: string | undefined,
  formats: readonly [string, ...string[]],
): string {
  const extension = extname(path ?? '');
  if (extension === '') return asked ?? formats[0];
  const named = extension
    .slice(1)
    .toLowerCase()
    .replace(/^ndjson$/, 'jsonl');
  if (!formats.includes(named)) {
    const endings = formats.map((format) => `.${format}`).join(' or ');
    throw new UsageError(`Agora does not write ${extension} files. End the name in ${endings}.`);
  }
  if (asked !== undefined && asked !== named)
    throw new UsageError(
      `The name ends in ${extension}, but the format asked for is ${asked}. Change one of them.`,
    );
  return named;
}
