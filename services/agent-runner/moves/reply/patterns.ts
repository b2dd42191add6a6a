/** The source of a regex group that matches any of the alternatives. An argument may hold several, separated by `|`. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}

/** A regex that matches only whole tokens of a clause. Tokens are separated by single spaces. */
export function phrase(source: string, flags = ''): RegExp {
  return new RegExp(`(?<![^ ])(?:${source})(?![^ ])`, flags);
}

/** All matches of a global regex. It checks for a match first, because `matchAll` makes a slow copy of the regex. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  return text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)];
}

export type Rewrite = readonly [pattern: RegExp, replacement: string];

export function applyRewrites(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
