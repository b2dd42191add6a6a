/**
 * The fewest words that a passage copied from the prompt must have to be dropped from a reply. A shorter one may be a
 * real answer that equals the prompt's example, such as `{"column": 3}`.
 */
import { plainText } from './plain-text.ts';

const MIN_ECHO_WORDS = 5;

/** The reply without the prompt, and without any passage of whole lines that it quotes from the prompt. */
export function dropQuotations(reply: string, prompt: string): string {
  const asked = plainText(prompt);
  const source = asked.split('\n').map(unquoted);
  const lines = plainText(reply).replaceAll(asked, '\n').split('\n');
  const bare = lines.map(unquoted);
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const end = at + Math.max(1, quotedLines(bare, at, source));
    const isEcho = source.includes(bare[at] ?? '') && wordsIn(bare.slice(at, end)) >= MIN_ECHO_WORDS;
    if (!isEcho) kept.push(...lines.slice(at, end));
    at = end;
  }
  return kept.join('\n');
}

/** The length of the longest run of lines, starting at `at`, that also appears as consecutive lines in `source`. */
function quotedLines(lines: readonly string[], at: number, source: readonly string[]): number {
  let longest = 0;
  for (let from = 0; from < source.length; from++) {
    let length = 0;
    while (from + length < source.length && source[from + length] === lines[at + length]) length++;
    longest = Math.max(longest, length);
  }
  return longest;
}

function unquoted(line: string): string {
  return line.replace(/^[> ]+/, '');
}

function wordsIn(lines: readonly string[]): number {
  return lines.join(' ').match(/\p{L}{2,}/gu)?.length ?? 0;
}
