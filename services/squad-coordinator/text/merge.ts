/** Three-way merging by lines, as git does it. Lines are compared as bytes, so no encoding is assumed or changed. */
import { diff3Merge, diffIndices } from 'node-diff3';
import { linesOf, textFileOf } from './text-file.ts';
import { withinTime } from './within-time.ts';

const MAX_DIFF_CHARS = 2000;

/** Null when the two changes overlap or touch, or the file has no lines to merge by. */
export function merged(base: Buffer, first: Buffer, second: Buffer): Buffer | null {
  if ([base, first, second].some((bytes) => bytes.includes(0))) return null;
  const split = (bytes: Buffer): string[] => bytes.toString('latin1').split(/(?<=\n)/);
  const regions = withinTime(() =>
    diff3Merge(split(first), split(base), split(second), { excludeFalseConflicts: true }),
  );
  if (!regions || regions.some(({ conflict }) => conflict)) return null;
  return Buffer.from(regions.flatMap(({ ok = [] }) => ok).join(''), 'latin1');
}

/** The lines that were removed and added, for a model to read. '' if they cannot be shown. */
export function diffText(before: Buffer, after: Buffer): string {
  const [from, to] = [textFileOf(before), textFileOf(after)];
  const hunks = from && to && withinTime(() => diffIndices(linesOf(from.text), linesOf(to.text)));
  const lines = (hunks ?? []).flatMap(({ buffer1Content, buffer2Content, buffer2: [start] }) => [
    `@@ line ${start + 1}`,
    ...buffer1Content.map((line) => `-${line}`),
    ...buffer2Content.map((line) => `+${line}`),
  ]);
  const text = lines.join('\n');
  return text.length > MAX_DIFF_CHARS ? `${text.slice(0, MAX_DIFF_CHARS).toWellFormed()}\n(and more)` : text;
}
