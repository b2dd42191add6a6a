/** `Glob` and `Grep`. An answer always says what it leaves out. */
import { intersection } from 'es-toolkit';
import { accept, missionPath, type Result, refuse, type SquadToolInput } from '#contracts';
import type { FileRecord } from '../rules/records.ts';
import { listed } from '../rules/squad.ts';
import { type DbSession, listFiles } from '../store/files.ts';
import { globOfType } from '../text/file-types.ts';
import { matchingPaths } from '../text/glob.ts';
import { checkPattern, type FoundLine, searchText } from '../text/grep.ts';
import { encodingNamed } from '../text/text-file.ts';
import { readText } from './files.ts';
import { type Lookups, listPage, type PreparedCall, type ToolResult } from './tool.ts';

/** The most rows that `Grep` gathers for one answer. It is more than an answer can hold. */
const MAX_ROWS_PER_PAGE = 2000;

export const SEARCH_LOOKUPS: Lookups<'Glob' | 'Grep'> = {
  async Glob(access, missionId, input): Promise<PreparedCall> {
    const found = glob(await listFiles(access, missionId), input);
    return () => found;
  },

  async Grep(access, missionId, input): Promise<PreparedCall> {
    const found = await grep(access, await listFiles(access, missionId), input);
    return () => found;
  },
};

function glob(all: FileRecord[], { pattern, path, offset }: SquadToolInput<'Glob'>): Result<ToolResult> {
  const found = select(all, path, pattern, false);
  if (!found.ok) return found;
  const files = found.value.map(({ path, size }) => ({ path, size }));
  const { items, nextOffset } = listPage(files, offset);
  const anywhere = select(all, path, pattern, true);
  const deeper = anywhere.ok ? anywhere.value.length - files.length : 0;
  const note =
    deeper > 0
      ? `${deeper} more files match in folders below. Put **/ before the pattern, or /** after it.`
      : undefined;
  return accept({
    answer: { count: files.length, files: items, nextOffset, note },
    summary: `Glob ${pattern}`,
  });
}

async function grep(
  access: DbSession,
  all: FileRecord[],
  input: SquadToolInput<'Grep'>,
): Promise<Result<ToolResult>> {
  const { pattern, encoding, offset = 0, context = 0, '-C': around = context } = input;
  const limit = Math.min(input.head_limit || MAX_ROWS_PER_PAGE, MAX_ROWS_PER_PAGE);
  const search = {
    pattern,
    ignoresCase: input['-i'] === true,
    isMultiline: input.multiline,
    onlyMatches: input['-o'],
    before: input['-B'] ?? around,
    after: input['-A'] ?? around,
  };
  const files = filesToSearch(all, input);
  if (!files.ok) return files;
  for (const checked of [checkPattern(search), encodingNamed(encoding)]) if (!checked.ok) return checked;

  let rows: string[] = [];
  const [skipped, ambiguous]: [string[], string[]] = [[], []];
  for (const file of files.value) {
    if (rows.length > offset + limit) break;
    const text = await readText(access, file, encoding);
    if (!text.ok && text.problem.status !== 415) return text;
    if (!text.ok || text.value.isAmbiguous) (text.ok ? ambiguous : skipped).push(JSON.stringify(file.path));
    const lines = text.ok ? searchText(text.value.text, search) : accept([]);
    if (!lines.ok) return lines;
    rows = rows.concat(rowsOf(file.path, lines.value, input));
  }
  const { items } = listPage(rows.slice(offset, offset + limit));
  const next = offset + items.length;
  const nothing = files.value.length === 0 ? noFileMatches(input) : 'No line matches.';
  const notes = [
    rows.length === 0 && nothing,
    rows.length > 0 && items.length === 0 && `There are only ${rows.length} results.`,
    rows.length > next && `There are more. Go on with offset ${next}.`,
    skipped.length > 0 && `Not searched, because they are not text: ${listed(skipped)}.`,
    ambiguous.length > 0 &&
      `These are not valid UTF-8, so text outside ASCII may have been missed. Search them with encoding: ${listed(ambiguous)}.`,
  ];
  const answer = items.map((row) => `${row}\n`).join('') + notes.filter(Boolean).join('\n');
  return accept({ answer, summary: `Grep ${pattern}` });
}

function filesToSearch(
  all: FileRecord[],
  { path, glob, type }: SquadToolInput<'Grep'>,
): Result<FileRecord[]> {
  const files = select(all, path, glob ?? '**', true);
  if (!files.ok || !type) return files;
  const ofType = globOfType(type);
  if (!ofType.ok) return ofType;
  const typed = select(all, path, ofType.value, true);
  return typed.ok ? accept(intersection(files.value, typed.value)) : typed;
}

function noFileMatches({ glob = '', type }: SquadToolInput<'Grep'>): string {
  const hint = /[ ,]/.test(glob) && !glob.includes('{') ? ' Give several globs as {a,b}.' : '';
  return `No file matches the glob${type ? ' and the type' : ''}.${hint}`;
}

function rowsOf(path: string, lines: FoundLine[], input: SquadToolInput<'Grep'>): string[] {
  if (lines.length === 0) return [];
  if (input.output_mode === 'files_with_matches') return [path];
  if (input.output_mode === 'count')
    return [`${path}:${lines.filter(({ kind }) => kind === 'match').length}`];
  return lines.map(({ number, text, kind }) =>
    (input['-n'] === false ? [path, text] : [path, number, text]).join(kind === 'context' ? '-' : ':'),
  );
}

function select(
  files: FileRecord[],
  under: string | undefined,
  pattern: string,
  atAnyDepth: boolean,
): Result<FileRecord[]> {
  const folder = missionPath(under ?? '');
  if (!folder.ok) return folder;
  const named = files.filter(({ path }) => path === folder.value);
  if (named.length > 0) return accept(named);
  const paths = files.map(({ path }) => path);
  if (folder.value && !paths.some((path) => path.startsWith(`${folder.value}/`)))
    return refuse(404, `There is no file or folder ${JSON.stringify(folder.value)}.`);
  const matching = matchingPaths(paths, folder.value, pattern, atAnyDepth);
  return matching.ok ? accept(files.filter(({ path }) => matching.value.includes(path))) : matching;
}
