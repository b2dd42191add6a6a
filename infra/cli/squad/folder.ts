/** Reads the folder that `--files` names. The limits on size and count are checked before any file is loaded. */

import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import {
  counted,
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

interface Scan {
  root: string;
  filter: FolderFilter;
  files: { path: string; source: string }[];
  leftOut: { path: string; reason: LeftOutReason }[];
  skipped: string[];
  bytes: number;
  folders: number;
}

/** Reads a folder's files for upload. `included` are paths to copy even if they are secret or git-ignored. */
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
  const scan: Scan = { root, filter, files: [], leftOut: [], skipped: [], bytes: 0, folders: 0 };
  await visit(scan, root, '', [root]);
  const uploads: Upload[] = [];
  for (const { path, source } of scan.files) {
    uploads.push({ path, content: await readFile(source, 'base64'), encoding: 'base64' });
  }
  for (const line of reportOf(folder, scan)) console.error(inert(line));
  return uploads;
}

/** Returns an `--include` path and its real path, so that including a symlink also includes its target. */
async function askedPaths(root: string, included: string): Promise<string[]> {
  const path = resolve(root, included);
  const source = await realpath(path).catch(() => null);
  if (source === null || !isInside(root, path)) {
    throw refusal(`--include takes a path inside the folder, and ${included} is not there.`);
  }
  return [path, source];
}

async function visit(scan: Scan, folder: string, prefix: string, ancestors: string[]): Promise<void> {
  if (++scan.folders > MAX_FOLDERS) throw refusal(`there are more than ${MAX_FOLDERS} folders.`);
  for (const name of (await readdir(folder)).sort()) {
    const path = prefix + name;
    const source = await sourceOf(scan, path);
    if (source === null) continue;
    const found = await stat(source);
    if (found.isFile()) add(scan, path, source, found.size);
    else if (found.isDirectory() && !ancestors.includes(source)) {
      await visit(scan, source, `${path}/`, [...ancestors, source]);
    } else scan.skipped.push(path);
  }
}

/** Returns the file's real path, or null if it is left out. A symlink and its target must both pass the filter. */
async function sourceOf({ root, filter, leftOut }: Scan, path: string): Promise<string | null> {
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

function reportOf(folder: string, { files, leftOut, skipped }: Scan): string[] {
  const lines = [`Copying ${counted(files.length, 'file')} from ${folder}.`];
  for (const [kind, label] of Object.entries(LEFT_OUT_LABELS)) {
    const paths = leftOut.filter(({ reason }) => reason === kind).map(({ path }) => path);
    if (paths.length > 0) lines.push(`Left out (${label}): ${paths.join(', ')}`);
  }
  if (leftOut.length > 0) lines.push('To copy one of these, add --include <path>.');
  if (skipped.length > 0) lines.push(`Skipped (a loop, or not a regular file): ${skipped.join(', ')}`);
  return lines;
}

function add(scan: Scan, path: string, source: string, size: number): void {
  const checked = missionPath(path);
  if (!checked.ok) throw refusal(checked.problem.detail);
  if (size > MAX_FILE_BYTES) throw refusal(`${path} is larger than ${MAX_FILE_BYTES / MIB} MiB.`);
  scan.bytes += size;
  if (scan.files.push({ path, source }) > MAX_MISSION_FILES || scan.bytes > MAX_MISSION_BYTES) {
    const limits = `${MAX_MISSION_FILES} files and ${MAX_MISSION_BYTES / MIB} MiB`;
    throw refusal(`a mission takes at most ${limits}. Name a smaller folder.`);
  }
}

function refusal(cause: string): Error {
  return new UsageError(inert(`--files: ${cause} Nothing was started.`));
}
