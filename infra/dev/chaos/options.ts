import { Command, InvalidArgumentError, Option } from 'commander';
import type { ServerName } from '../../stack/servers/server.ts';
import { SABOTAGES } from './sabotage.ts';
import { SERVER_NAMES } from './schedule.ts';

const DEFAULT_FAULTS = 25;
/** The most faults in one run. In a longer run, the matches would run out of distinct openings. */
const MAX_FAULTS = 500;
const MAX_SEED = 1e9;
const MAX_SEEDS = 1000;
const DEFAULT_WITHIN_SECONDS = 60;
const MAX_WITHIN_SECONDS = 3600;

export interface Options {
  seed: number;
  seeds?: number[];
  faults: number;
  within: number;
  flap?: ServerName;
  sabotage?: string;
  keep: boolean;
}

export function chaosCommand(): Command {
  return new Command('npm run chaos --')
    .description('Runs the stack under faults, and checks what it promises. Exits 1 if a check fails.')
    .option('--seed <number>', 'decides the faults', wholeNumber(0, MAX_SEED), 1)
    .addOption(
      new Option('--seeds <range>', 'one run for each, such as 1-20').argParser(seedRange).conflicts('seed'),
    )
    .option('--faults <number>', 'how many in each run', wholeNumber(1, MAX_FAULTS), DEFAULT_FAULTS)
    .option(
      '--within <seconds>',
      'how soon after the last fault all work must end',
      wholeNumber(1, MAX_WITHIN_SECONDS),
      DEFAULT_WITHIN_SECONDS,
    )
    .addOption(
      new Option('--flap <server>', 'only brief cuts of the connections to this server').choices(
        SERVER_NAMES,
      ),
    )
    .addOption(
      new Option('--sabotage <name>', 'run a build with this bug in it, under faults of its own')
        .choices(Object.keys(SABOTAGES))
        .conflicts(['faults', 'flap']),
    )
    .option('--keep', 'keep the data and logs of a run that passes too', false);
}

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

function seedRange(text: string): number[] {
  const [, first, last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (count >= 1 && count <= MAX_SEEDS)
    return Array.from({ length: count }, (_, step) => Number(first) + step);
  throw new InvalidArgumentError(`It must be a range such as 1-20, of at most ${MAX_SEEDS} seeds.`);
}
