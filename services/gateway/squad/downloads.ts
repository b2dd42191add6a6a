import { Zip, ZipPassThrough } from 'fflate';
import { MISSION_FILES, type MissionFile } from '#contracts';
import { type Bus, fetchFile } from '#kit';
import { valueOrThrow } from '../http/problems.ts';

/** Agents write these files, so the headers make a browser download them and never render them. */
export function downloadHeaders(path: string): Record<string, string> {
  const name = path.slice(path.lastIndexOf('/') + 1).replace(/\p{Bidi_Control}/gu, '_');
  const plain = name.replace(/[^\w. -]/g, '_');
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`,
    'content-security-policy': "default-src 'none'; sandbox",
    'cache-control': 'no-store',
  };
}

/** Streams a ZIP with one file in memory at a time. It is uncompressed, since compressing would block the event loop. */
export async function* zipOf(bus: Bus, missionId: string, files: MissionFile[]): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  for (const file of files) {
    const entry = Object.assign(new ZipPassThrough(file.path), { mtime: file.updatedAt });
    zip.add(entry);
    entry.push(valueOrThrow(await fetchFile(bus, MISSION_FILES, missionId, file)), true);
    yield* ready.splice(0);
  }
  zip.end();
  yield* ready;
}
