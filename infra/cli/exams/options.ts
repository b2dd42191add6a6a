/** The options that choose the positions of an exam or a comparison. */
import type { Command } from 'commander';
import { parseNumber, type StartOptions } from '../runs/options.ts';
import type { RunRequest } from '../runs/request.ts';

export interface PositionOptions extends StartOptions {
  positions?: number;
  bank?: number;
  fresh?: boolean;
}

export function withPositionOptions(command: Command, defaultCount: number): Command {
  return command
    .option(
      '--positions <count>',
      `the most that each agent is asked (default: ${defaultCount})`,
      parseNumber,
    )
    .option('--bank <version>', 'the version of the bank of positions (default: the latest)', parseNumber)
    .option('--fresh', 'ask every position again, instead of reusing earlier answers');
}

export function positionFieldsOf({ positions, bank, fresh }: PositionOptions): RunRequest {
  return { positions, bank, fresh };
}
