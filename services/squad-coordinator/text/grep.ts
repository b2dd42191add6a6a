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
const NEGATED_CLASS = /\[\^[^\]]*\]/g;

export interface Search {
  pattern: string;
  ignoresCase: boolean;
  /** How many lines to show on each side of a match. */
  before: number;
  after: number;
}

export interface FoundLine {
  number: number;
  text: string;
  isMatch: boolean;
}

/** Refuses a pattern that does not compile, or that could never match a single line. */
export function checkPattern(search: Search): Result<null> {
  if (SPANS_LINES.test(search.pattern.replace(NEGATED_CLASS, ''))) {
    return refuse(
      400,
      'Grep searches each line alone, without its line end, so \\n, \\r and (?s) cannot be used. -A, -B and -C show the lines around a match.',
    );
  }
  return withRegex(search, () => null);
}

export function searchText(text: string, search: Search): Result<FoundLine[]> {
  const lines = linesOf(text);
  return withRegex(search, (regex) => {
    const matches = lines.map((line) => regex.isMatch(line));
    const found: FoundLine[] = [];
    let next = 0;
    for (let place = matches.indexOf(true); place >= 0; place = matches.indexOf(true, place + 1)) {
      const end = Math.min(lines.length, place + search.after + 1);
      for (next = Math.max(next, place - search.before); next < end; next++) {
        const shown = shortened(lines[next] ?? '', regex);
        found.push({ number: next + 1, text: shown, isMatch: matches[next] === true });
      }
    }
    return found;
  });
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
  { pattern, ignoresCase }: Search,
  work: (regex: Rust.RRegex) => Value,
): Result<Value> {
  const require = createRequire(import.meta.url);
  const source = `${ignoresCase ? '(?i)' : ''}${pattern}`;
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
