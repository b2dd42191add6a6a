/** Filters the files from the browser's file dialog with `FileFilter`, as the `agora` command does. */
import { FileFilter, KEY_SEARCH_BYTES, type LeftOutReason, MAX_MISSION_FILES } from '#contracts';
import type { PickedFile } from '../../client/mission-commands.ts';

const IGNORE_FILE = /^(.*\/)?(\.git\/info\/exclude|\.gitignore)$/;

export interface SizedFile extends PickedFile {
  size: number;
}

/** A file or a folder that the filter skipped. A folder's path ends in a slash. */
export interface LeftOut {
  path: string;
  reason: LeftOutReason;
  files: SizedFile[];
}

export interface Sorted {
  kept: SizedFile[];
  leftOut: LeftOut[];
}

export function pickedOf(files: FileList | null): SizedFile[] {
  return [...(files ?? [])].map((file) => ({
    path: file.webkitRelativePath || file.name,
    size: file.size,
    file,
  }));
}

export async function sortPicked(picked: SizedFile[], asked: string[] = []): Promise<Sorted> {
  const filter = await filterOf(picked, asked);
  const kept: SizedFile[] = [];
  const leftOut = new Map<string, LeftOut>();
  for (const each of picked) {
    // Once there are too many files, the whole upload will be refused, so the remaining files need not be read.
    const start = filter.whyLeftOut(each.path) || kept.length > MAX_MISSION_FILES ? '' : await startOf(each);
    const reason = filter.whyLeftOut(each.path, start);
    if (!reason) {
      kept.push(each);
      continue;
    }
    const folder = foldersOf(each.path).find((path) => !filter.leadsToAsked(path) && filter.whyLeftOut(path));
    const path = folder ?? each.path;
    const entry = leftOut.get(path) ?? { path, reason: filter.whyLeftOut(path) ?? reason, files: [] };
    entry.files.push(each);
    leftOut.set(path, entry);
  }
  return { kept, leftOut: [...leftOut.values()] };
}

async function filterOf(picked: SizedFile[], asked: string[]): Promise<FileFilter> {
  const filter = new FileFilter(asked);
  const ignoreFiles = picked.flatMap(({ path, file }) => {
    const match = IGNORE_FILE.exec(path);
    return match ? { folder: match[1] ?? '', isExclude: match[2] !== '.gitignore', file } : [];
  });
  ignoreFiles.sort((a, b) => a.folder.length - b.folder.length || Number(b.isExclude) - Number(a.isExclude));
  for (const { folder, file } of ignoreFiles) {
    if (folder === '' || !filter.whyLeftOut(folder)) filter.addIgnoreFile(folder, await file.text());
  }
  return filter;
}

function startOf({ file }: SizedFile): Promise<string> {
  return file.slice(0, KEY_SEARCH_BYTES).text();
}

/** The folders that contain this path, outermost first. */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
