/** Three-way merging by lines. Lines are compared as bytes, so no encoding is assumed or changed. */
import { isEqual } from 'es-toolkit';
import { diffIndices } from 'node-diff3';
import { linesOf, textFileOf } from './text-file.ts';
import { withinTime } from './within-time.ts';

const MAX_DIFF_CHARS = 2000;

/** Puts `lines` in place of the base's lines from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Merges two changed versions of `base`. Null if they overlap (unlike in git, they may touch) or the file is binary. */
export function merged(base: Buffer, first: Buffer, second: Buffer): Buffer | null {
  if ([base, first, second].some((bytes) => bytes.includes(0))) return null;
  const split = (bytes: Buffer): string[] =>
    bytes
      .toString('latin1')
      .split(/(?<=\n)/)
      .filter(Boolean);
  const from = split(base);
  const hunks = withinTime(() => [first, second].flatMap((bytes) => hunksBetween(from, split(bytes))));
  if (!hunks) return null;
  const parts: string[][] = [];
  let previous: Hunk | undefined;
  for (const hunk of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (isEqual(previous, hunk)) continue;
    if (previous && conflicts(from, previous, hunk)) return null;
    parts.push(from.slice(previous?.end, hunk.start), hunk.lines);
    previous = hunk;
  }
  return Buffer.from([...parts, from.slice(previous?.end)].flat().join(''), 'latin1');
}

/** The changes from `from` to `to`. Their common ending is not diffed, or a change among equal lines could move. */
function hunksBetween(from: string[], to: string[]): Hunk[] {
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return diffIndices(from.slice(0, from.length - tail), to.slice(0, to.length - tail)).map(
    ({ buffer1: [start, count], buffer2Content }) => ({ start, end: start + count, lines: buffer2Content }),
  );
}

function conflicts(base: string[], upper: Hunk, lower: Hunk): boolean {
  if (upper.end !== lower.start) return upper.end > lower.start;
  const both = [upper, lower];
  const growth = both.map(({ start, end, lines }) => lines.length - (end - start));
  const bothInsertHere = both.some(({ start, end }) => start === end) && growth.every((count) => count > 0);
  const bothRemoveDuplicate = base[upper.end - 1] === base[lower.start] && growth.every((count) => count < 0);
  const joinsLines = upper.lines.at(-1)?.endsWith('\n') === false;
  return bothInsertHere || bothRemoveDuplicate || joinsLines;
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
