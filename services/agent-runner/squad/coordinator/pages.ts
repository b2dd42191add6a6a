/** A transcript is JSON lines, split into pages. A crash between two pages leaves an incomplete line. */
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

/** Puts the line break before each entry, so that an entry is never joined to an incomplete line. */
export function linesOf(entries: readonly unknown[]): string {
  return entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
}

/** Skips incomplete lines. That is safe, because no tool runs until the append of its call has finished. */
export function entriesOf(text: string): unknown[] {
  return text
    .split('\n')
    .map((line) => parseJson(line) ?? undefined)
    .filter((entry) => entry !== undefined);
}
