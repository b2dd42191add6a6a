/** A file may be larger than a NATS message, so it travels one chunk at a time. */
import { accept, type FileStoreSpec, type Result } from '#contracts';
import type { Bus } from './bus.ts';
import { ask } from './requests.ts';

/** Uploads a file's chunks, and returns their hashes for the caller to send in the request that creates the file. */
export async function stageFile<Scope>(
  bus: Bus,
  store: FileStoreSpec<Scope>,
  ownerId: string,
  path: string,
  bytes: Buffer,
): Promise<Result<{ path: string; chunks: string[] }>> {
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += store.chunkBytes) {
    const data = bytes.toString('base64', at, at + store.chunkBytes);
    const hash = await ask(bus, store.put, { ...store.scopeOf(ownerId), data });
    if (!hash.ok) return hash;
    chunks.push(hash.value);
  }
  return accept({ path, chunks });
}

export async function fetchFile<Scope>(
  bus: Bus,
  store: FileStoreSpec<Scope>,
  ownerId: string,
  { chunks }: { chunks: readonly string[] },
): Promise<Result<Buffer>> {
  const parts: Buffer[] = [];
  for (const hash of chunks) {
    const data = await ask(bus, store.read, { ...store.scopeOf(ownerId), hash });
    if (!data.ok) return data;
    parts.push(Buffer.from(data.value, 'base64'));
  }
  return accept(Buffer.concat(parts));
}
