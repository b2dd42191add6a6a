/** Which paths a glob names. */
import picomatch from 'picomatch';
import { accept, missionPath, type Result, refuse } from '#contracts';
import { messageOf } from '#kit';
import { withinTime } from './within-time.ts';

const ESCAPED = /\\([^\w\s./])/g;
const EXTGLOB = /[@?*+!]\(/;
/**
 * Brackets and braces are a glob's syntax, but also ordinary in names such as `app/[id]/page.tsx`. So a pattern is read
 * in each of these ways, with more and more of its punctuation standing for itself.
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
      // A pattern that matches a folder also matches everything in it, in the cases where ripgrep does so.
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
