/** Files as the tar streams in which they cross the sandbox's wall. */
import { buffer } from 'node:stream/consumers';
import { extract, pack } from 'tar-stream';

export interface Entry {
  /** Relative, and as the command spelt it. */
  name: string;
  /** Null for a link, a device, a pipe and the like. */
  bytes: Buffer | null;
}

export function packFiles(files: ReadonlyMap<string, Buffer>): Promise<Buffer> {
  const archive = pack();
  for (const [name, bytes] of files) archive.entry({ name }, bytes);
  archive.finalize();
  return buffer(archive);
}

/** All but the folders. Null when there are more than `maxEntries`. */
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
