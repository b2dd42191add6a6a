/** Searches lines with Rust's regex crate, as ripgrep does, so a pattern means the same as in ripgrep. */
import { createRequire } from 'node:module';
import type * as Rust from 'rregex';
import { accept, type Result, refuse } from '#contracts';
import { messageOf } from '#kit';
import { linesOf } from './text-file.ts';
import { withinTime } from './within-time.ts';

const MAX_SHOWN_LINE_CHARS = 300;
/** Matches a pattern that contains a line ending, or the flag that lets `.` match one. */
const SPANS_LINES = /(?<!\\)(\\\\)*(\\[nr]|\(\?[a-zA-Z]*s[a-zA-Z]*[):])|\n/;
const NEEDS_CARRIAGE_RETURN = /(?<!\\)(\\\\)*\\r(?![?*|])/;
const ANY_CLASS = /\[[^\]]*\]/g;
const NEGATED_CLASS = /\[\^[^\]]*\]/g;

export interface Search {
  pattern: string;
  ignoresCase: boolean;
  isMultiline?: boolean;
  /** Gives each match without the rest of its line. */
  onlyMatches?: boolean;
  /** How many lines to show on each side of a match. */
  before: number;
  after: number;
}

export interface FoundLine {
  number: number;
  text: string;
  /** `continued` is a later line of a match that spans lines. */
  kind: 'match' | 'continued' | 'context';
}

/** Refuses a pattern that does not compile, or that could never match. */
export function checkPattern(search: Search): Result<null> {
  const { pattern, isMultiline, onlyMatches } = search;
  if (!isMultiline && SPANS_LINES.test(pattern.replace(NEGATED_CLASS, ''))) {
    return refuse(
      400,
      'Grep searches each line alone, without its line end. Set multiline to use \\n or (?s).',
    );
  }
  if (NEEDS_CARRIAGE_RETURN.test(pattern.replace(ANY_CLASS, '')))
    return refuse(400, 'Grep cannot find \\r. Use \\n, which matches any line end.');
  if (onlyMatches && (isMultiline || search.before + search.after > 0))
    return refuse(400, '-o cannot be used with multiline, -A, -B or -C.');
  return withRegex(search, () => null);
}

export function searchText(text: string, search: Search): Result<FoundLine[]> {
  const lines = linesOf(text);
  return withRegex(search, (regex) => {
    const kinds = search.isMultiline
      ? kindsAcrossLines(lines, regex)
      : lines.map((line) => (regex.isMatch(line) ? 'match' : 'context'));
    const found: FoundLine[] = [];
    let next = 0;
    for (const [place, kind] of kinds.entries()) {
      if (kind === 'context') continue;
      const end = Math.min(lines.length, place + search.after + 1);
      for (next = Math.max(next, place - search.before); next < end; next++) {
        const line = lines[next] ?? '';
        const parts = search.onlyMatches ? regex.findAll(line).flatMap(({ value }) => value || []) : [line];
        for (const part of parts)
          found.push({ number: next + 1, text: shortened(part, regex), kind: kinds[next] ?? kind });
      }
    }
    return found;
  });
}

function kindsAcrossLines(lines: string[], regex: Rust.RRegex): FoundLine['kind'][] {
  const kinds = lines.map((): FoundLine['kind'] => 'context');
  let [place, lineEnd] = [-1, 0];
  // Matches come in order, so each lookup continues from the line of the last one.
  const lineAt = (byte: number): number => {
    while (byte >= lineEnd) lineEnd += Buffer.byteLength(lines[++place] ?? '') + 1;
    return place;
  };
  for (const { start, end } of regex.findAll(lines.map((line) => `${line}\n`).join(''))) {
    const first = lineAt(start);
    kinds.fill('match', first, first + 1).fill('continued', first + 1, lineAt(end - 1) + 1);
  }
  return kinds;
}

/** The part of a long line around its first match. */
function shortened(line: string, regex: Rust.RRegex): string {
  if (line.length <= MAX_SHOWN_LINE_CHARS) return line;
  // The regex crate gives positions in UTF-8 bytes.
  const at = Buffer.from(line).toString('utf8', 0, regex.find(line)?.start ?? 0).length;
  const start = Math.max(0, at - MAX_SHOWN_LINE_CHARS / 2);
  const end = start + MAX_SHOWN_LINE_CHARS;
  return `${start > 0 ? '…' : ''}${line.slice(start, end).toWellFormed()}${end < line.length ? '…' : ''}`;
}

/** Compiling can take longer than searching a file, so the latest pattern is kept. */
let latest: { source: string; regex: Rust.RRegex } | undefined;

function withRegex<Value>(
  { pattern, ignoresCase, isMultiline }: Search,
  work: (regex: Rust.RRegex) => Value,
): Result<Value> {
  const require = createRequire(import.meta.url);
  const source = `${ignoresCase ? '(?i)' : ''}${isMultiline ? '(?ms)' : ''}${pattern}`;
  try {
    if (latest?.source !== source) {
      const { RRegex }: typeof Rust = require('rregex');
      const regex = new RRegex(source);
      latest?.regex.free();
      latest = { source, regex };
    }
  } catch (error) {
    return refuse(400, `${messageOf(error)}\nThe syntax is ripgrep's, without -P.`);
  }
  const { regex } = latest;
  const result = withinTime(() => accept(work(regex)));
  if (result) return result;
  // WebAssembly that was stopped half-way cannot be trusted, so the next search loads a fresh copy.
  latest = undefined;
  delete require.cache[require.resolve('rregex')];
  return refuse(400, 'The pattern takes too long to match. Simplify it.');
}
