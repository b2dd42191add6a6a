import { createInterface } from 'node:readline/promises';
import type { ApiClient } from '#contracts';
import { type CommonOptions, connect } from '../api/connect.ts';
import { jsonText } from '../terminal/text.ts';
import { Hints } from './hints.ts';

/** The API client and output settings that every squad command uses. */
export interface SquadContext {
  api: ApiClient;
  hints: Hints;
  json: boolean;
}

export async function openContext(options: CommonOptions): Promise<SquadContext> {
  return { api: await connect(options), hints: new Hints(process.env, options), json: options.json ?? false };
}

export function print({ json }: SquadContext, value: unknown, text: string): void {
  console.log(json ? jsonText(value) : text);
}

/** The line that the user types, or '' if the input ends. */
export function askLine(question: string): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  return Promise.race([prompt.question(question), ended]).finally(() => prompt.close());
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await askLine(`${question} [y/N] `)).trim());
}
