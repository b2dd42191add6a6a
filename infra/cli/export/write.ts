import { createWriteStream, rmSync } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { ApiError } from '#contracts';
import { codeOf } from '../../stack/errors.ts';
import { inert } from '../terminal/text.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Writes an export to stdout: unchanged to a pipe or file, and with control codes escaped to a terminal. */
export async function printExport(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  try {
    await pipeline(process.stdout.isTTY ? spelledOut(chunks) : chunks, process.stdout, { end: false });
  } catch (error) {
    // EPIPE only means that a reader such as `head` closed the pipe early.
    if (codeOf(error) !== 'EPIPE') throw error;
  }
}

export async function saveExport(chunks: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  try {
    // A device or a named pipe must be written to, not replaced.
    const isReplaceable = (await stat(path).catch(() => null))?.isFile() ?? true;
    if (isReplaceable) await replaceFile(chunks, await realpath(path).catch(() => path));
    else await pipeline(chunks, createWriteStream(path));
  } catch (cause) {
    if (cause instanceof ApiError || !(cause instanceof Error)) throw cause;
    throw new Error(`Cannot write ${path}: ${cause.message}`, { cause });
  }
}

/** Writes to a temporary file and renames it, so that `path` never holds a partial export. */
async function replaceFile(chunks: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.once(signal, abandon);
  try {
    await pipeline(chunks, createWriteStream(partial));
    await rename(partial, path);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, abandon);
    await rm(partial, { force: true });
  }
}

async function* spelledOut(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks)
    yield decoder.decode(chunk, { stream: true }).replaceAll('\r', '').replace(/\S+/g, inert);
}
