import { type Command, InvalidArgumentError } from 'commander';
import { openTerminal } from '../../local/logs/terminal.ts';
import { readSettings } from '../../local/settings.ts';
import { up } from '../../local/up.ts';
import { hurryRequest, stopRequest } from '../terminal/stop-request.ts';

const MAX_RUNNERS = 64;

interface Options {
  runners: number;
  without?: string[];
  verbose?: true;
}

export function registerUp(program: Command): void {
  program
    .command('up')
    .description('run the whole stack in the foreground, without Docker')
    .option('--runners <count>', 'how many agent runners to start', parseRunners, 1)
    .option('--without <names>', 'services or servers to leave out, separated by commas', collectNames)
    .option('--verbose', 'show every log line, not just warnings and errors')
    .action(async ({ runners, without = [], verbose }: Options) => {
      const terminal = openTerminal({ verbose: verbose ?? false });
      await up(readSettings(process.env), { runners, without }, terminal, stopRequest(), hurryRequest());
    });
}

function parseRunners(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_RUNNERS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${MAX_RUNNERS}.`);
}

function collectNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}
