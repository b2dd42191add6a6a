/** The options that tournaments, exams and comparisons share. */
import { type Command, InvalidArgumentError } from 'commander';
import type { ResumeRequest } from '#contracts';
import type { CommonOptions } from '../api/connect.ts';

export interface LimitOptions extends CommonOptions {
  concurrency?: number;
  maxCost?: number | false;
  maxCalls?: number | false;
  detach?: boolean;
}

export interface StartOptions extends LimitOptions {
  budget?: number;
  timeout?: number;
  seed?: number;
  manifest?: string;
  estimate?: boolean;
}

/** `atOnce` names what the run does concurrently, such as "matches". */
export function withLimits(command: Command, atOnce: string): Command {
  return command
    .option('--concurrency <count>', `${atOnce} at once (8 at first)`, parseNumber)
    .option('--max-cost <dollars>', 'pause at this cost', parseDollars)
    .option('--max-calls <count>', 'pause at this many calls to agents, built-in bots aside', parseNumber)
    .option('--detach', 'do not follow it');
}

/** `drawn` names what the seed chooses, such as "openings". */
export function withStartOptions(command: Command, drawn: string): Command {
  return command
    .option('--budget <dollars>', `take as many ${drawn} as this sum buys, and pause at it`, parseDollars)
    .option('--timeout <seconds>', "time for each move (default: each agent's own)", parseNumber)
    .option(
      '--seed <number>',
      `chooses the ${drawn}, and fixes built-in bots' play (default: random)`,
      parseNumber,
    )
    .option('--manifest <file>', 'run a saved manifest again; other options replace its settings')
    .option('--estimate', 'only say what it would take');
}

export function limitsOf({ concurrency, maxCost, maxCalls }: LimitOptions): ResumeRequest {
  return {
    concurrency,
    max_cost_usd: maxCost === false ? null : maxCost,
    max_calls: maxCalls === false ? null : maxCalls,
  };
}

export function parseNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}

function parseDollars(text: string): number {
  return parseNumber(text.replace(/^\$/, ''));
}
