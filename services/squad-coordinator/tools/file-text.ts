/** What the file tools do to text. */
import { Script } from 'node:vm';
import picomatch from 'picomatch';
import { accept, missionPath, type Result, refuse, type SquadToolInput, TOOL_PAGE_CHARS } from '#contracts';
import { messageOf } from '#kit';
import { pageOf } from './tool.ts';

const MAX_MATCHED_LINE_CHARS = 300;
const MAX_MATCHED_LINES = 1000;
/** A model's pattern can backtrack for ever, and would stop the whole service. */
const MATCH_WITHIN_MS = 500;

const RUN_WORK = new Script('work()');

function linesOf(text: string): string[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function numberedLines(
  text: string,
  { offset = 1, limit = Number.POSITIVE_INFINITY, column = 0 }: Omit<SquadToolInput<'Read'>, 'file_path'>,
): string {
  const lines = linesOf(text);
  const first = Math.max(1, offset);
  const size = `The file has ${lines.length} lines.`;
  if (first > lines.length) return size;
  const start = pageOf(lines[first - 1] ?? '', column);
  let shown = `${first}\t${start.text}\n`;
  if (start.nextOffset)
    return `${shown}The line is cut. Go on with offset ${first} and column ${start.nextOffset}.`;
  for (let number = first + 1; number <= lines.length; number++) {
    const row = `${number}\t${lines[number - 1]}\n`;
    if (number - first >= limit || shown.length + row.length > TOOL_PAGE_CHARS) {
      return `${shown}${size} Go on with offset ${number}.`;
    }
    shown += row;
  }
  return shown;
}

export function edited(text: string, edit: SquadToolInput<'Edit'>, maxChars: number): Result<string> {
  // Read shows no line ends, so a model writes \n for a file that has \r\n.
  const withItsLineEnds = (part: string): string =>
    text.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part;
  const old = text.includes(edit.old_string) ? edit.old_string : withItsLineEnds(edit.old_string);
  const replacement = withItsLineEnds(edit.new_string);
  const parts = text.split(old);
  const count = parts.length - 1;
  if (count === 0) return refuse(409, 'old_string is not in the file. Read it again: it may have changed.');
  if (count > 1 && !edit.replace_all) {
    return refuse(
      409,
      `old_string occurs ${count} times. Give more of the text around it, or set replace_all.`,
    );
  }
  return text.length + count * (replacement.length - old.length) > maxChars
    ? refuse(413, 'That would make the file larger than a mission takes.')
    : accept(parts.join(replacement));
}

export function matchingLines(text: string, pattern: string, ignoreCase: boolean): Result<string[]> {
  const lines = linesOf(text);
  return matching(() => {
    const expression = new RegExp(pattern, ignoreCase ? 'i' : '');
    const found: string[] = [];
    for (const [place, line] of lines.entries()) {
      const at = line.search(expression);
      if (at < 0) continue;
      const start = Math.max(0, at - MAX_MATCHED_LINE_CHARS / 2);
      const row = `${place + 1}:${start > 0 ? '…' : ''}${line.slice(start, start + MAX_MATCHED_LINE_CHARS)}`;
      if (found.push(row) === MAX_MATCHED_LINES) break;
    }
    return found;
  });
}

export function matchingPaths(
  paths: readonly string[],
  folder: string,
  given: string,
  atAnyDepth: boolean,
): Result<string[]> {
  const pattern = missionPath(given);
  if (!pattern.ok) return pattern;
  const prefix = folder && `${folder}/`;
  return matching(() => {
    const basename = atAnyDepth && !pattern.value.includes('/');
    const isMatch = picomatch(pattern.value || '**', { dot: true, basename });
    return paths.filter((path) => path.startsWith(prefix) && isMatch(path.slice(prefix.length)));
  });
}

function matching(work: () => string[]): Result<string[]> {
  try {
    return accept(RUN_WORK.runInNewContext({ work }, { timeout: MATCH_WITHIN_MS }));
  } catch (error) {
    const isSlow = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return refuse(400, isSlow ? 'The pattern takes too long to match. Simplify it.' : messageOf(error));
  }
}
