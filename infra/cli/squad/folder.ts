/** Reads the folder that `--files` names. It is measured whole before any file is read. */

import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { MAX_FILE_BYTES, MAX_MISSION_BYTES, MAX_MISSION_FILES, missionPath, type Upload } from '#contracts';
import { CommandError } from '../../local/errors.ts';
import { inert } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';

const SKIPPED_NAMES = ['.git', 'node_modules'];
const MAX_FOLDERS = 10 * MAX_MISSION_FILES;
const MIB = 1024 * 1024;

interface Survey {
  root: string;
  files: { path: string; source: string }[];
  skipped: string[];
  bytes: number;
  folders: number;
}

export async function readFolder(folder: string): Promise<Upload[]> {
  const root = await realpath(typedPath(folder)).catch(() => null);
  if (root === null || !(await stat(root)).isDirectory()) throw refusal(`${folder} is not a folder.`);
  const survey: Survey = { root, files: [], skipped: [], bytes: 0, folders: 0 };
  await visit(survey, root, '', [root]);
  const uploads: Upload[] = [];
  for (const { path, source } of survey.files) {
    uploads.push({ path, content: await readFile(source, 'base64'), encoding: 'base64' });
  }
  const skipped = survey.skipped.length > 0 ? ` Skipped: ${survey.skipped.join(', ')}.` : '';
  console.error(
    inert(`Copying ${uploads.length} ${uploads.length === 1 ? 'file' : 'files'} from ${folder}.${skipped}`),
  );
  return uploads;
}

async function visit(survey: Survey, folder: string, prefix: string, ancestors: string[]): Promise<void> {
  if (++survey.folders > MAX_FOLDERS) throw refusal(`there are more than ${MAX_FOLDERS} folders.`);
  for (const name of (await readdir(folder)).sort()) {
    const path = prefix + name;
    if (SKIPPED_NAMES.includes(name)) {
      survey.skipped.push(path);
      continue;
    }
    const source = await realpath(join(folder, name)).catch(() => null);
    if (source === null) throw refusal(`the link ${path} leads nowhere. Remove it.`);
    const way = relative(survey.root, source);
    if (way.split(sep)[0] === '..' || isAbsolute(way)) {
      throw refusal(`the link ${path} leads out of the folder. Remove it, or put a copy in its place.`);
    }
    const found = await stat(source);
    if (found.isFile()) add(survey, path, source, found.size);
    else if (found.isDirectory() && !ancestors.includes(source)) {
      await visit(survey, source, `${path}/`, [...ancestors, source]);
    } else survey.skipped.push(path);
  }
}

function add(survey: Survey, path: string, source: string, size: number): void {
  const checked = missionPath(path);
  if (!checked.ok) throw refusal(checked.problem.detail);
  if (size > MAX_FILE_BYTES) throw refusal(`${path} is larger than ${MAX_FILE_BYTES / MIB} MiB.`);
  survey.bytes += size;
  if (survey.files.push({ path, source }) > MAX_MISSION_FILES || survey.bytes > MAX_MISSION_BYTES) {
    const limits = `${MAX_MISSION_FILES} files and ${MAX_MISSION_BYTES / MIB} MiB`;
    throw refusal(`a mission takes at most ${limits}. Name a smaller folder.`);
  }
}

function refusal(cause: string): Error {
  return new CommandError('usage', inert(`--files: ${cause} Nothing was started.`));
}
