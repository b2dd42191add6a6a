/** A transcript is JSON lines, cut into pages. A crash between two pages leaves a torn line. */

/** Never cuts a surrogate pair, whose halves would not survive as UTF-8. */
export function pagesOf(text: string, maxChars: number): string[] {
  const pages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const page = text.slice(start, start + maxChars).replace(/(?<=.)[\ud800-\udbff]$/s, '');
    pages.push(page);
    start += page.length;
  }
  return pages;
}

/** Each entry begins with its line break, so that it never continues a torn line. */
export function linesOf(entries: readonly unknown[]): string {
  return entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
}

/** Leaves out torn lines. Their append never resolved, so nothing was done on the strength of them. */
export function entriesOf(text: string): unknown[] {
  return text.split('\n').flatMap((line) => {
    try {
      return line === '' ? [] : [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
