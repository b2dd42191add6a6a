/** The `Edit` tool: replaces only the bytes of the matched text, so the rest of the file is never encoded again. */
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { diffIndices } from 'node-diff3';
import { accept, MAX_FILE_BYTES, type Result, refuse, type SquadToolInput } from '#contracts';
import { decodeText } from '#kit';
import { ambiguityOf, encodeText, type TextFile } from './text-file.ts';
import { withinTime } from './within-time.ts';

type Edit = Pick<SquadToolInput<'Edit'>, 'old_string' | 'new_string' | 'replace_all'>;

/** Puts `text` in place of the characters from `start` up to `end`. */
interface Splice {
  start: number;
  end: number;
  text: string;
}

const LINE_END = /\r\n?|\n/g;
const NOT_ASCII = /\P{ASCII}/u;
const LINE_FEED = 0x0a;
const MAX_BYTES_PER_CHAR = 4;

export function edited(file: TextFile, edit: Edit): Result<Buffer> {
  const result = withinTime(() => {
    const splices = splicesOf(file, edit);
    return splices.ok ? spliced(file, splices.value) : splices;
  });
  return result ?? refuse(413, 'That is too much to replace at once. Replace less at a time.');
}

function splicesOf(file: TextFile, { old_string: old, new_string, replace_all }: Edit): Result<Splice[]> {
  const { text, isAmbiguous } = file;
  const needsEncoding = (): Result<never> => refuse(409, `Nothing was changed. ${ambiguityOf(file)}`);
  if (isAmbiguous && NOT_ASCII.test(old + new_string)) return needsEncoding();
  // `Read` does not show line endings, so \n matches any of them. An edit that contains \r is matched literally.
  const isLiteral = old.includes('\r');
  // Normalise the line endings of new_string too, so that those shared with old_string count as unchanged.
  const given = isLiteral || !old.includes('\n') ? new_string : new_string.replace(LINE_END, '\n');
  const parts = (isLiteral ? text : text.replace(LINE_END, '\n')).split(old);
  const count = parts.length - 1;
  if (count === 0) return refuse(409, 'old_string is not in the file. Read it again: it may have changed.');
  if (count > 1 && !replace_all) {
    return refuse(
      409,
      `old_string occurs ${count} times. Give more of the text around it, or set replace_all.`,
    );
  }
  if (text.length + count * (new_string.length - old.length) > MAX_FILE_BYTES)
    return refuse(413, 'That would make the file larger than a mission takes.');

  const { before, removed, added, after } = differenceOf(old, given);
  let at = 0;
  const pass = (part: string): number => {
    for (let left = part.length; left > 0; left--) at += !isLiteral && text.startsWith('\r\n', at) ? 2 : 1;
    return at;
  };
  const splices = parts.slice(0, -1).map((part) => {
    const start = pass(part + before);
    const end = pass(removed);
    pass(after);
    return { start, end, text: isLiteral ? added : withLineEnds(added, text, start, end) };
  });
  // In Shift JIS and its like, what looks like ASCII may be the second half of a character.
  const mayHalveCharacter = ({ start }: Splice): boolean => NOT_ASCII.test(text.charAt(start - 1));
  if (isAmbiguous && splices.some(mayHalveCharacter)) return needsEncoding();
  if (removed.includes('\ufffd') && added.includes('\ufffd')) {
    return refuse(
      409,
      'Nothing was changed: \ufffd stands for bytes that cannot be written back. Edit each side of it apart.',
    );
  }
  return accept(splices);
}

/** Splits an edit into the common prefix, the changed parts and the common suffix. Common parts keep their bytes. */
function differenceOf(old: string, given: string): Record<'before' | 'removed' | 'added' | 'after', string> {
  const [from, to] = [[...old], [...given]];
  const shorter = Math.min(from.length, to.length);
  let head = 0;
  while (head < shorter && from[head] === to[head]) head++;
  let tail = 0;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return {
    before: from.slice(0, head).join(''),
    removed: from.slice(head, from.length - tail).join(''),
    added: to.slice(head, to.length - tail).join(''),
    after: from.slice(from.length - tail).join(''),
  };
}

/** Gives each line of `added` the line ending of the line that it replaces. Extra lines take the ending used nearby. */
export function withLineEnds(added: string, text: string, start: number, end: number): string {
  if (!added.includes('\n')) return added;
  const replaced = lineEndsFor(added, text.slice(start, end));
  const nearby = Math.max(0, start - (text.endsWith('\r\n', start) ? 2 : 1));
  const usual = firstLineEnd(text.slice(nearby)) ?? firstLineEnd(text) ?? '\n';
  let place = 0;
  return added.replace(/(?<!\r)\n/g, () => replaced[place++] ?? usual);
}

/** For each line of `added`, the end of the line of `removed` that it repeats or replaces, if there is one. */
function lineEndsFor(added: string, removed: string): (string | undefined)[] {
  let ends: (string | undefined)[] = removed.match(LINE_END) ?? [];
  if (new Set(ends).size < 2) return ends;
  for (const hunk of diffIndices(removed.split(LINE_END), added.split('\n')).reverse()) {
    const [at, count] = hunk.buffer1;
    const replaced = ends.slice(at, at + count);
    const kept = hunk.buffer2Content.map((_, place) => replaced[place]);
    ends = [...ends.slice(0, at), ...kept, ...ends.slice(at + count)];
  }
  return ends;
}

function firstLineEnd(text: string): string | undefined {
  return /\r\n?|\n/.exec(text)?.[0];
}

function spliced({ bytes, text, encoding }: TextFile, splices: readonly Splice[]): Result<Buffer> {
  const markBytes = getBOMEncoding(bytes) ? (encodeText('\ufeff', encoding)?.length ?? 0) : 0;
  const parts: Uint8Array[] = [bytes.subarray(0, markBytes)];
  let rest = bytes.subarray(markBytes);
  const take = (part: string): Buffer => {
    const taken = rest.subarray(0, byteLengthOf(part, rest, encoding));
    rest = rest.subarray(taken.length);
    return taken;
  };
  let expected = '';
  let at = 0;
  for (const { start, end, text: added } of splices) {
    const encoded = encodeText(added, encoding);
    if (!encoded) return refuse(400, `new_string has a character that ${encoding} lacks.`);
    parts.push(take(text.slice(at, start)), encoded);
    take(text.slice(start, end));
    expected += text.slice(at, start) + added;
    at = end;
  }
  const result = Buffer.concat([...parts, rest]);
  // Verify the result, because invalid bytes can merge with new neighbours, and some encoders substitute lookalikes.
  return decodeText(result, encoding) === expected + text.slice(at)
    ? accept(result)
    : refuse(409, `Nothing was changed: in ${encoding}, the file would not read as the edit says.`);
}

/** How many of the first bytes were decoded to `part`. */
function byteLengthOf(part: string, bytes: Buffer, encoding: string): number {
  const encoded = encodeText(part, encoding);
  if (encoded && bytes.subarray(0, encoded.length).equals(encoded)) return encoded.length;
  if (encoding.startsWith('utf-16')) return 2 * part.length;
  // `part` came from invalid bytes. A line feed is one byte in these encodings, so only the last line is unsure.
  const lines = part.split('\n');
  let lastLine = 0;
  for (let passed = 1; passed < lines.length; passed++) lastLine = bytes.indexOf(LINE_FEED, lastLine) + 1;
  return lastLine + mostBytesFor(lines.at(-1)?.length ?? 0, bytes.subarray(lastLine), encoding);
}

/** The length of the longest prefix of `bytes` that decodes to at most `chars` characters. */
function mostBytesFor(chars: number, bytes: Buffer, encoding: string): number {
  // The space keeps the first bytes from passing for a byte order mark.
  const charsIn = (length: number): number =>
    decodeText(Buffer.concat([Buffer.from(' '), bytes.subarray(0, length)]), encoding).length - 1;
  let low = chars;
  let high = Math.min(bytes.length, chars * MAX_BYTES_PER_CHAR);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (charsIn(middle) <= chars) low = middle;
    else high = middle - 1;
  }
  return low;
}
