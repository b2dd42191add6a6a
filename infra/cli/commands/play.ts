import { type Command, InvalidArgumentError } from 'commander';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';

interface PlayOptions extends CommonOptions {
  opening?: number[];
  timeout?: number;
  seed?: number;
  unrated?: boolean;
}

export function registerPlay(program: Command): void {
  const command = program
    .command('play')
    .description('play a match and watch it live; Ctrl+C cancels it')
    .argument('<agent-a>', 'plays X, and starts')
    .argument('<agent-b>', 'plays O')
    .option(
      '--opening <columns>',
      'moves made before the agents take over, such as 3,3,4; unrated',
      parseColumns,
    )
    .option('--timeout <seconds>', "time for each move, in place of each agent's own; unrated", parseSeconds)
    .option('--seed <number>', "fixes the built-in bots' play; unrated", parseSeed)
    .option('--unrated', 'keep the match out of the ratings');
  withCommonOptions(command, 'print only the ended match, as JSON').action(
    async (agent_a: string, agent_b: string, options: PlayOptions) => {
      const { play } = await import('../matches/play.ts');
      const { opening, timeout, seed, unrated, json = false } = options;
      const move_timeout_ms = timeout && Math.round(timeout * 1000);
      const rated = unrated ? false : undefined;
      await play(await connect(options), { agent_a, agent_b, opening, move_timeout_ms, seed, rated }, json);
    },
  );
}

function parseColumns(text: string): number[] {
  if (/^\s*\d+\s*(,\s*\d+\s*)*$/.test(text)) return text.split(',').map(Number);
  throw new InvalidArgumentError('An opening is columns from 0 to 6 with commas between, such as 3,3,4.');
}

function parseSeed(text: string): number {
  if (/^-?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('A seed is a whole number, such as 7.');
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (Number.isFinite(seconds) && seconds > 0) return seconds;
  throw new InvalidArgumentError('A timeout is a number of seconds, such as 30 or 0.5.');
}
