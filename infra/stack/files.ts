import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';
import { parseJson } from '#contracts';
import { codeOf } from './errors.ts';

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

export function readIfPresent(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Reads and validates a JSON file. Returns null if the file is absent, and throws if it is damaged. */
export function readJsonFile<T>(path: string, schema: z.ZodType<T>): T | null {
  const text = readIfPresent(path);
  if (text === null) return null;
  const value = parseJson(text, schema);
  if (value === undefined)
    throw new Error(`${path} is damaged. Restore it, or set AGORA_HOME to another folder.`);
  return value;
}

/** Writes atomically: a reader sees the old content or the new, never a partial file. */
export function writeJsonFile(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: OWNER_ONLY_FILE, flush: true });
  renameSync(draft, path);
}
