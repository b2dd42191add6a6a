import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { glob } from 'tinyglobby';
import { type Launch, MAX_FILES, SCRIPT, stampOf, traceBot } from './trace.ts';

/** A traced file above this size is identified by its size and modification time. Hashing it would delay start-up. */
const MAX_HASHED_BYTES = 512 * 1024 * 1024;

const known = new LRUCache<string, { stamp: string; hash: Promise<string> }>({ max: 20 * MAX_FILES });

/**
 * Hashes the files of a command bot, in an order that is part of the `config_id`. First come the scripts in the command
 * (or, if it has none, a program given as a path) and the files that `patterns` match, then the traced files, which the
 * bot's command and code refer to.
 */
export async function hashBotFiles(
  launch: Launch,
  patterns: string[],
): Promise<[name: string, hash: string | null][]> {
  const { command, folder } = launch;
  const scripts = command.filter((word) => SCRIPT.test(word));
  const named = scripts.length === 0 && command[0].includes('/') ? [command[0]] : scripts;
  const matched = patterns.length > 0 ? await glob(patterns, { cwd: folder }) : [];
  const listed = new Set([...named, ...matched.sort().slice(0, MAX_FILES)]);
  const listedPaths = new Set([...listed].map((name) => resolve(folder, name)));
  const traced = traceBot(launch).filter((path) => !listedPaths.has(path));
  const hashes: [string, string | null][] = [];
  for (const name of [...listed, ...traced.map((path) => relative(folder, path)).sort()]) {
    const maxBytes = listed.has(name) ? Number.POSITIVE_INFINITY : MAX_HASHED_BYTES;
    // Treat an unreadable file as missing. The bot itself will report the problem when it runs.
    hashes.push([name, await hashOf(resolve(folder, name), maxBytes).catch(() => null)]);
  }
  return hashes;
}

async function hashOf(path: string, maxBytes: number): Promise<string | null> {
  const file = await stat(path);
  if (!file.isFile()) return null;
  if (file.size > maxBytes) return `${file.size} bytes, modified ${file.mtime.toISOString()}`;
  const [stamp, last] = [stampOf(file), known.get(path)];
  if (last?.stamp === stamp) return last.hash;
  const sha = createHash('sha256');
  const hash = pipeline(createReadStream(path), sha).then(() => sha.digest('hex'));
  known.set(path, { stamp, hash });
  hash.catch(() => known.delete(path));
  return hash;
}
