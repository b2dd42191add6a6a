import { excerpt, MAX_FILE_BYTES, MAX_TITLE_CHARS, missionPath } from '#contracts';
import type { Entry } from './archive.ts';

export interface Changes {
  written: Map<string, Buffer>;
  deleted: string[];
  /** One sentence for each file that is not saved, with the reason. */
  refusals: string[];
}

/** Compares the files before and after a command. The coordinator merges the result with concurrent edits. */
export function changesBetween(before: ReadonlyMap<string, Buffer>, after: readonly Entry[]): Changes {
  const written = new Map<string, Buffer>();
  const refusals: string[] = [];
  let isContentLost = false;
  for (const { name, bytes } of after) {
    const fault = bytes ? faultOf(name, bytes, before) : 'Only regular files are kept.';
    if (fault) refusals.push(`Not saved: ${JSON.stringify(excerpt(name, MAX_TITLE_CHARS))}. ${fault}`);
    else if (bytes && !before.get(name)?.equals(bytes)) written.set(name, bytes);
    isContentLost ||= Boolean(fault && bytes);
  }
  const names = new Set(after.map(({ name }) => name));
  const deleted = [...before.keys()].filter((path) => !names.has(path));
  if (!isContentLost || deleted.length === 0) return { written, deleted, refusals };
  // A file that could not be saved may be a deleted one under a new name (`mv`), and so its only copy. Delete nothing.
  return { written, deleted: [], refusals: [...refusals, 'Because of that, no file was deleted.'] };
}

function faultOf(name: string, bytes: Buffer, before: ReadonlyMap<string, Buffer>): string | null {
  if (bytes.length > MAX_FILE_BYTES) return `A file may hold at most ${MAX_FILE_BYTES} bytes.`;
  const path = missionPath(name);
  if (!path.ok) return path.problem.detail;
  const isGarbled = name.includes('\ufffd') && !before.has(name);
  return isGarbled || path.value !== name ? 'A name must be UTF-8, in its composed form (NFC).' : null;
}
