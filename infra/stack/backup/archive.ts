/**
 * The archive is a gzipped tar: a header file, then sections, then `SHA256SUMS`. A section is one stream, table or
 * collection: a folder with its metadata in `about.json` and its data in numbered parts. Tar needs each file's size in
 * advance, so the data is split into small parts to be streamed.
 */
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import tar from 'tar-stream';
import { z } from 'zod';
import { parseJson } from '#contracts';
import { codeOf, messageOf } from '../errors.ts';
import { OWNER_ONLY_FILE } from '../files.ts';

/** The archive's format version. Raise it when an earlier release would misread an archive; keep reading old ones. */
export const FORMAT = 1;

const HEAD = 'agora-backup.json';
const ABOUT = '/about.json';
const SUMS = 'SHA256SUMS';
const PART_BYTES = 1024 * 1024;
/** The largest tar entry to read. It fits a part with a 16 MB document, and the checksums of a 1 TB archive. */
const MAX_ENTRY_BYTES = 128 * 1024 * 1024;

const headSchema = z.object({ format: z.int(), agora: z.string(), created_at: z.iso.datetime() });
export type Head = z.infer<typeof headSchema>;

export interface Section<About = unknown> {
  path: string;
  about: About;
  /** The section's data. Chunks are joined into parts, and a chunk is never split across two parts. */
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

interface Entry {
  name: string;
  data: Buffer;
}

/** Writes to a draft and renames it, so that `file` is never partial. Returns the size in bytes. */
export async function writeArchive(
  file: string,
  head: Head,
  sections: AsyncIterable<Section>,
  signal?: AbortSignal,
): Promise<number> {
  const draft = `${file}.${process.pid}.draft`;
  const handle = await open(draft, 'wx', OWNER_ONLY_FILE).catch((error: unknown) => {
    throw new Error(`Cannot write ${file}: ${messageOf(error)}`);
  });
  const pack = tar.pack();
  const output = createWriteStream('', { fd: handle, flush: true });
  const written = pipeline(pack, createGzip({ level: 1 }), output, { signal });
  packEntries(pack, entriesOf(head, sections)).catch((error: Error) => pack.destroy(error));
  try {
    await written;
    await rename(draft, file);
    await syncFolder(dirname(file));
    return (await stat(file)).size;
  } finally {
    await rm(draft, { force: true });
  }
}

async function packEntries(pack: tar.Pack, entries: AsyncIterable<Entry>): Promise<void> {
  const add = ({ name, data }: Entry): Promise<void> =>
    new Promise((resolve, reject) => {
      pack
        .entry({ name, mode: OWNER_ONLY_FILE }, data, (error) => (error ? reject(error) : resolve()))
        .on('error', reject);
    });
  const sums: string[] = [];
  for await (const entry of entries) {
    sums.push(sumOf(entry));
    await add(entry);
  }
  await add({ name: SUMS, data: Buffer.from(sums.join('')) });
  pack.finalize();
}

async function* entriesOf(head: Head, sections: AsyncIterable<Section>): AsyncGenerator<Entry> {
  yield { name: HEAD, data: Buffer.from(JSON.stringify(head)) };
  for await (const { path, about, chunks } of sections) {
    yield { name: path + ABOUT, data: Buffer.from(JSON.stringify(about)) };
    let [number, bytes] = [0, 0];
    const gathered: Uint8Array[] = [];
    const part = (): Entry => ({
      name: `${path}/${String(++number).padStart(6, '0')}`,
      data: Buffer.concat(gathered.splice(0)),
    });
    for await (const chunk of chunks) {
      gathered.push(chunk);
      bytes += chunk.length;
      if (bytes < PART_BYTES) continue;
      bytes = 0;
      yield part();
    }
    if (bytes > 0) yield part();
  }
}

/** Calls `onSection` for each section. Checksums are checked only at the end, so do a dry read before restoring. */
export async function readArchive(
  file: string,
  onSection: (section: Section) => Promise<void>,
): Promise<Head> {
  const entries = checkedEntries(file);
  try {
    const head = headOf(file, await entries.next());
    let next = await entries.next();
    const hasPart = (): boolean => !next.done && !next.value.name.endsWith(ABOUT);
    async function* parts(): AsyncGenerator<Buffer> {
      for (; !next.done && hasPart(); next = await entries.next()) yield next.value.data;
    }
    while (!next.done) {
      const { name, data } = next.value;
      const about = hasPart() ? null : (parseJson(data.toString()) ?? null);
      if (about === null) throw damaged(file, `${name} cannot be read`);
      next = await entries.next();
      await onSection({ path: name.slice(0, -ABOUT.length), about, chunks: parts() });
      while (hasPart()) next = await entries.next();
    }
    return head;
  } finally {
    await entries.return();
  }
}

function headOf(file: string, first: IteratorResult<Entry, void>): Head {
  const text = first.value?.data.toString() ?? '';
  const { format } = parseJson(text, headSchema.pick({ format: true })) ?? {};
  if (format !== undefined && format > FORMAT) {
    throw new Error(`${file} has format ${format}, and this release reads format ${FORMAT}. Upgrade Agora.`);
  }
  const head = parseJson(text, headSchema);
  if (!head) throw notABackup(file);
  return head;
}

async function* checkedEntries(file: string): AsyncGenerator<Entry, void> {
  const extract = tar.extract();
  // A pipeline error also destroys `extract`, so the loop below handles it.
  pipeline(createReadStream(file), createGunzip(), extract).catch(() => {});
  const sums: string[] = [];
  let stated: string | null = null;
  try {
    for await (const stream of extract) {
      const { name, size = 0 } = stream.header;
      if (sums.length === 0 && name !== HEAD) break;
      if (size > MAX_ENTRY_BYTES || stated !== null) throw new Error(`${name} does not belong in it`);
      const pieces: Buffer[] = [];
      for await (const piece of stream) pieces.push(piece as Buffer);
      const entry = { name, data: Buffer.concat(pieces) };
      if (name === SUMS) stated = entry.data.toString();
      else sums.push(sumOf(entry));
      if (name !== SUMS) yield entry;
    }
  } catch (error) {
    if (error instanceof Error && 'syscall' in error)
      throw new Error(`Cannot read ${file}: ${error.message}`);
    if (codeOf(error) === 'Z_BUF_ERROR' && (await stat(file)).size > 0)
      throw damaged(file, 'it is cut short');
    const isGzip = codeOf(error) === 'Z_DATA_ERROR' && !messageOf(error).includes('header check');
    throw sums.length > 0 || isGzip ? damaged(file, messageOf(error)) : notABackup(file);
  } finally {
    extract.destroy();
  }
  if (sums.length === 0) throw notABackup(file);
  if (stated === null) throw damaged(file, 'it is cut short');
  if (stated !== sums.join('')) throw damaged(file, 'its checksums do not match');
}

/** A line as `sha256sum` writes it. */
function sumOf({ name, data }: Entry): string {
  return `${createHash('sha256').update(data).digest('hex')}  ${name}\n`;
}

function notABackup(file: string): Error {
  return new Error(`${file} is not an archive that \`agora backup\` wrote.`);
}

function damaged(file: string, how: string): Error {
  return new Error(`${file} is damaged: ${how}. Copy it again, or use another backup.`);
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
