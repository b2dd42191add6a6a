/** Packs and unpacks the tar streams in which files enter and leave the sandbox. */
import { buffer } from 'node:stream/consumers';
import { extract, pack } from 'tar-stream';

export interface Entry {
  /** The relative path, not yet normalised. */
  name: string;
  /** The content of a regular file. Null for a link, a device, a pipe and the like. */
  bytes: Buffer | null;
}

export function packFiles(files: ReadonlyMap<string, Buffer>): Promise<Buffer> {
  const archive = pack();
  for (const [name, bytes] of files) archive.entry({ name }, bytes);
  archive.finalize();
  return buffer(archive);
}

/** Unpacks every entry but the folders. Null when there are more than `maxEntries`. */
export async function unpackFiles(archive: Buffer, maxEntries: number): Promise<Entry[] | null> {
  const entries: Entry[] = [];
  const reader = extract();
  reader.end(archive);
  for await (const entry of reader) {
    const { name, type } = entry.header;
    const bytes = await buffer(entry);
    if (type !== 'directory')
      entries.push({ name: name.replace(/^\.\//, ''), bytes: type === 'file' ? bytes : null });
    if (entries.length > maxEntries) return null;
  }
  return entries;
}
