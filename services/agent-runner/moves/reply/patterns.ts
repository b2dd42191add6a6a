/** A group that matches any of the alternatives; each argument may itself hold several, apart by `|`. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}

/** Matches whole tokens of a clause, which one space keeps apart. */
export function phrase(source: string, flags = ''): RegExp {
  return new RegExp(`(?<![^ ])(?:${source})(?![^ ])`, flags);
}

/** For a global pattern. `matchAll` copies its pattern, which is slow when called for every clause. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  return text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)];
}

export type Rewrite = readonly [pattern: RegExp, replacement: string];

export function applyRewrites(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
