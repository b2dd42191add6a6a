/** Helpers that the adapters use to parse a CLI's output. */

import { readFile } from 'node:fs/promises';
import { mapValues, maxBy, pickBy } from 'es-toolkit';
import { z } from 'zod';
import { parseJson, type Tokens, totalTokens } from '#contracts';
import type { Usage } from './adapter.ts';

/** A token count in a CLI's output. A missing or malformed one reads as 0. */
export const countSchema = z.int().nonnegative().catch(0);

/** Reads token counts from an object, given the CLI's own name for each count. */
export function tokensNamed(names: Record<keyof Tokens, string>): z.ZodType<Tokens> {
  return z.looseObject({}).transform((usage) => mapValues(names, (name) => countSchema.parse(usage[name])));
}

export function readIfPresent(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(() => '');
}

/** Parses the lines that are JSON of this shape, and skips the rest: notices, unknown events and a truncated line. */
export function parseJsonLines<T>(text: string, schema: z.ZodType<T>): T[] {
  return text.split('\n').flatMap((line) => parseJson(line, schema) ?? []);
}

/** The HTTP status that `pattern` captures. */
export function statusIn(text: string, pattern: RegExp): number | undefined {
  const status = pattern.exec(text)?.[1];
  return status === undefined ? undefined : Number(status);
}

/** Sums the tokens of all models, and names the model that wrote the most. Empty if no tokens were reported. */
export function usageOf(byModel: Record<string, Tokens>): Usage {
  const used = Object.entries(byModel).filter(([, { input, output }]) => input + output > 0);
  const main = maxBy(used, ([, { output }]) => output);
  if (!main) return {};
  return { model: main[0], tokens: totalOf(used.map(([, tokens]) => tokens)) };
}

/** Sums token counts. Optional counts of zero are omitted, because a CLI also prints zero for an unreported count. */
export function totalOf(all: Tokens[]): Tokens {
  const { input, output, ...optional } = totalTokens(all);
  return { input, output, ...pickBy(optional, Boolean) };
}
