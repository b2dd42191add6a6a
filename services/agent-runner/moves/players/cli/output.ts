/** What the adapters share in reading a CLI's output. */
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Tokens } from '#contracts';
import type { Usage } from './adapter.ts';

/** A count of tokens that a CLI may leave out. */
export const countSchema = z.int().nonnegative().catch(0);

export function readIfPresent(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(() => '');
}

/** Undefined unless the text is JSON of this shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The lines that are JSON of this shape. Notices, unknown events and a torn last line are passed over. */
export function parseJsonLines<T>(text: string, schema: z.ZodType<T>): T[] {
  return text.split('\n').flatMap((line) => parseJson(line, schema) ?? []);
}

/** The HTTP status that `pattern` captures. */
export function statusIn(text: string, pattern: RegExp): number | undefined {
  const status = pattern.exec(text)?.[1];
  return status === undefined ? undefined : Number(status);
}

/** Adds up what each model used, and names the one that wrote most. No tokens at all means none were counted. */
export function usageOf(byModel: Record<string, Tokens>): Usage {
  const used = Object.entries(byModel)
    .filter(([, { input, output }]) => input + output > 0)
    .sort(([, a], [, b]) => b.output - a.output);
  const [main] = used;
  if (!main) return {};
  return { model: main[0], tokens: totalOf(used.map(([, tokens]) => tokens)) };
}

/** A part that is zero is left out, since a CLI also prints zero for what its provider did not report. */
export function totalOf(all: Tokens[]): Tokens {
  const sum = (kind: keyof Tokens): number => all.reduce((total, tokens) => total + (tokens[kind] ?? 0), 0);
  const total: Tokens = { input: sum('input'), output: sum('output') };
  for (const part of ['cached_input', 'cache_write', 'reasoning'] as const)
    if (sum(part) > 0) total[part] = sum(part);
  return total;
}
