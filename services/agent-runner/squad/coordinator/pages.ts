/**
 * Converts between a transcript's entries and its stored form: JSON lines, split into pages. A crash between two pages
 * leaves an incomplete line.
 */
import { parseJson } from '#contracts';

/** Splits text into pages, but never inside a surrogate pair, whose halves cannot be stored as UTF-8. */
export function pagesOf(text: string, maxChars: number): string[] {
  const pages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const page = text.slice(start, start + maxChars).replace(/(?<=.)[\ud800-\udbff]$/s, '');
    pages.push(page);
    start += page.length;
  }
  return pages;
}

/** The entries as JSON lines. Each starts with a line break, so it is never joined to an earlier incomplete line. */
export function linesOf(entries: readonly unknown[]): string {
  return entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
}

/** Parses JSON lines, and skips incomplete ones. A tool call in such a line never ran, since calls are stored first. */
export function entriesOf(text: string): unknown[] {
  return text
    .split('\n')
    .map((line) => parseJson(line) ?? undefined)
    .filter((entry) => entry !== undefined);
}
