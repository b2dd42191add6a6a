/** A mission's file may be larger than a NATS message, so it travels one chunk at a time. */
import { accept, CHUNK_BYTES, PUT_CHUNK, READ_CHUNK, type Result } from '#contracts';
import type { Bus } from './bus.ts';
import { ask } from './requests.ts';

/** Uploads a file's chunks. The caller then sends the result in the request that creates the file. */
export async function stageFile(
  bus: Bus,
  missionId: string,
  path: string,
  bytes: Buffer,
): Promise<Result<{ path: string; chunks: string[] }>> {
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const data = bytes.toString('base64', at, at + CHUNK_BYTES);
    const hash = await ask(bus, PUT_CHUNK, { missionId, data });
    if (!hash.ok) return hash;
    chunks.push(hash.value);
  }
  return accept({ path, chunks });
}

export async function fetchFile(
  bus: Bus,
  missionId: string,
  { chunks }: { chunks: readonly string[] },
): Promise<Result<Buffer>> {
  const parts: Buffer[] = [];
  for (const hash of chunks) {
    const data = await ask(bus, READ_CHUNK, { missionId, hash });
    if (!data.ok) return data;
    parts.push(Buffer.from(data.value, 'base64'));
  }
  return accept(Buffer.concat(parts));
}
