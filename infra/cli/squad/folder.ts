/** Reads the folder that `--files` names. It is measured whole before any file is read. */

import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import {
  LEFT_OUT_LABELS,
  type LeftOutReason,
  MAX_FILE_BYTES,
  MAX_MISSION_BYTES,
  MAX_MISSION_FILES,
  missionPath,
  type Upload,
} from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { inert } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';
import { FolderFilter } from './folder-filter.ts';

const MAX_FOLDERS = 10 * MAX_MISSION_FILES;
const MIB = 1024 * 1024;

interface Survey {
  root: string;
  filter: FolderFilter;
  files: { path: string; source: string }[];
  leftOut: { path: string; reason: LeftOutReason }[];
  skipped: string[];
  bytes: number;
  folders: number;
}

/** `included` are paths in the folder that are copied although the rule would leave them out. */
export async function readFolder(folder: string, included: readonly string[] = []): Promise<Upload[]> {
  const root = await realpath(typedPath(folder)).catch(() => null);
  if (root === null || !(await stat(root)).isDirectory()) throw refusal(`${folder} is not a folder.`);
  const asked = await Promise.all(included.map((path) => askedPaths(root, path)));
  const filter = await FolderFilter.open(root, asked.flat());
  const reason = await filter.whyLeftOut(root);
  if (reason && !filter.leadsToAsked(root)) {
    throw refusal(
      `all of ${folder} is left out (${LEFT_OUT_LABELS[reason]}). To copy it anyway, add "--include .".`,
    );
  }
  const survey: Survey = { root, filter, files: [], leftOut: [], skipped: [], bytes: 0, folders: 0 };
  await visit(survey, root, '', [root]);
  const uploads: Upload[] = [];
  for (const { path, source } of survey.files) {
    uploads.push({ path, content: await readFile(source, 'base64'), encoding: 'base64' });
  }
  for (const line of reportOf(folder, survey)) console.error(inert(line));
  return uploads;
}

/** A link is asked for together with what it leads to. */
async function askedPaths(root: string, included: string): Promise<string[]> {
  const path = resolve(root, included);
  const source = await realpath(path).catch(() => null);
  if (source === null || !isInside(root, path)) {
    throw refusal(`--include takes a path inside the folder, and ${included} is not there.`);
  }
  return [path, source];
}

async function visit(survey: Survey, folder: string, prefix: string, ancestors: string[]): Promise<void> {
  if (++survey.folders > MAX_FOLDERS) throw refusal(`there are more than ${MAX_FOLDERS} folders.`);
  for (const name of (await readdir(folder)).sort()) {
    const path = prefix + name;
    const source = await sourceOf(survey, path);
    if (source === null) continue;
    const found = await stat(source);
    if (found.isFile()) add(survey, path, source, found.size);
    else if (found.isDirectory() && !ancestors.includes(source)) {
      await visit(survey, source, `${path}/`, [...ancestors, source]);
    } else survey.skipped.push(path);
  }
}

/** Where the path's bytes lie, or null if it is left out. A link is judged by its own name and by its target's. */
async function sourceOf({ root, filter, leftOut }: Survey, path: string): Promise<string | null> {
  const given = join(root, path);
  const source = await realpath(given).catch(() => null);
  const target = source !== null && isInside(root, source) ? source : null;
  for (const each of new Set([given, target ?? given])) {
    const reason = filter.leadsToAsked(each) ? null : await filter.whyLeftOut(each);
    if (!reason) continue;
    leftOut.push({ path, reason });
    return null;
  }
  if (source === null) throw refusal(`the link ${path} leads nowhere. Remove it.`);
  if (target === null)
    throw refusal(`the link ${path} leads out of the folder. Remove it, or put a copy in its place.`);
  return target;
}

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function reportOf(folder: string, { files, leftOut, skipped }: Survey): string[] {
  const lines = [`Copying ${files.length} ${files.length === 1 ? 'file' : 'files'} from ${folder}.`];
  for (const [kind, label] of Object.entries(LEFT_OUT_LABELS)) {
    const paths = leftOut.filter(({ reason }) => reason === kind).map(({ path }) => path);
    if (paths.length > 0) lines.push(`Left out (${label}): ${paths.join(', ')}`);
  }
  if (leftOut.length > 0) lines.push('To copy one of these, add --include <path>.');
  if (skipped.length > 0) lines.push(`Skipped (a loop, or not a regular file): ${skipped.join(', ')}`);
  return lines;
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
  return new UsageError(inert(`--files: ${cause} Nothing was started.`));
}
