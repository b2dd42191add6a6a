/** Matches a mission's file paths against a glob pattern, for the `Glob` and `Grep` tools. */
import picomatch from 'picomatch';
import { accept, missionPath, type Result, refuse } from '#contracts';
import { messageOf } from '#kit';
import { withinTime } from './within-time.ts';

const ESCAPED = /\\([^\w\s./])/g;
const EXTGLOB = /[@?*+!]\(/;
/**
 * Three sets of characters to escape in a glob, each larger than the last. A path may match under any of them, because
 * brackets and braces are glob syntax, but also ordinary in names such as `app/[id]/page.tsx`.
 */
const PLAIN_PUNCTUATION = [/[^\p{L}\p{N}*?/.,[\]{}!^-]/gu, /[^\p{L}\p{N}*?/.,{}]/gu, /[^\p{L}\p{N}*?/.]/gu];

/** Of the paths in `folder`, those that match. As in ripgrep, a leading `!` gives those that do not. */
export function matchingPaths(
  paths: readonly string[],
  folder: string,
  given: string,
  atAnyDepth: boolean,
): Result<string[]> {
  const prefix = folder && `${folder}/`;
  const inFolder = paths.filter((path) => path.startsWith(prefix));
  const isNegated = /^!(?!\()/.test(given) && !inFolder.includes(prefix + given);
  // Backslash escapes are dropped, as punctuation is also tried literally. An escaped * or ? becomes [*] or [?].
  const unescaped = given
    .slice(isNegated ? 1 : 0)
    .replace(ESCAPED, (_, char) => ('*?'.includes(char) ? `[${char}]` : char));
  const pattern = missionPath(unescaped);
  if (!pattern.ok) return pattern;
  const isWhole = given.startsWith('/');
  const glob = `${atAnyDepth && !isWhole && !pattern.value.includes('/') ? '**/' : ''}${pattern.value || '**'}`;
  try {
    const found = withinTime(() => {
      // In the cases where ripgrep does so, let a pattern that matches a folder also match everything in that folder.
      const isMatch = matcherOf(atAnyDepth || given.endsWith('/') ? [glob, `${glob}/**`] : [glob]);
      return inFolder.filter((path) => isMatch(isWhole ? path : path.slice(prefix.length)) !== isNegated);
    });
    return found ? accept(found) : refuse(400, 'The pattern takes too long to match. Simplify it.');
  } catch (error) {
    return refuse(400, messageOf(error));
  }
}

function matcherOf(globs: string[]): (path: string) => boolean {
  const escaped = (char: string): string =>
    /\p{ASCII}/u.test(char) && !/\w/.test(char) ? `\\${char}` : char;
  const readings = globs.flatMap((glob) => [
    ...(EXTGLOB.test(glob) ? [glob] : []),
    ...PLAIN_PUNCTUATION.map((plain) => glob.replace(plain, escaped)),
  ]);
  const isMatch = picomatch(readings, { dot: true, posix: true, nonegate: true });
  return (path) => isMatch(path);
}
