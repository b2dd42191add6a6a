import { type Command, InvalidArgumentError } from 'commander';
import type { ResumeRequest } from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import * as actions from '../tournaments/actions.ts';

interface LimitOptions extends CommonOptions {
  concurrency?: number;
  maxCost?: number | false;
  maxCalls?: number | false;
  detach?: boolean;
}

interface StartOptions extends LimitOptions {
  pairs: number;
  gauntlet?: boolean;
  timeout?: number;
  seed?: number;
  estimate?: boolean;
}

export function registerTournament(program: Command): void {
  const tournament = program
    .command('tournament')
    .description('run a tournament and follow it; Ctrl+C detaches')
    .addHelpText(
      'after',
      '\n`agora tournament start --help` lists the options of a new one.\nWherever an id is asked for, `latest` is the newest tournament.',
    );
  const subcommand = (name: string, description: string, isDefault = false): Command =>
    withCommonOptions(tournament.command(name, { isDefault }).description(description));

  withLimits(subcommand('start <agents...>', 'start one (the default)', true))
    .option('--pairs <count>', 'openings for each pairing, each played from both sides', parseNumber, 10)
    .option('--gauntlet', 'the first agent meets each of the others, and they do not meet')
    .option('--timeout <seconds>', "time for each move (default: each agent's own)", parseNumber)
    .option(
      '--seed <number>',
      "chooses the openings, and fixes built-in bots' play (default: random)",
      parseNumber,
    )
    .option('--estimate', 'only say what it would take')
    .action(async (agents: string[], options: StartOptions) => {
      const { pairs, gauntlet, timeout, seed } = options;
      const request = {
        agents: agents.flatMap((list) => list.split(',')).filter(Boolean),
        pairs,
        seed,
        format: gauntlet ? ('gauntlet' as const) : undefined,
        move_timeout_ms: timeout && Math.round(timeout * 1000),
        ...limitsOf(options),
      };
      await (options.estimate ? actions.estimate : actions.start)(await connect(options), request, options);
    });

  withLimits(subcommand('resume <id>', 'go on, perhaps with other limits'))
    .option('--no-max-cost', 'lift the cap on cost')
    .option('--no-max-calls', 'lift the cap on calls')
    .action(async (id: string, options: LimitOptions) => {
      const api = await connect(options);
      await actions.steer(api, await resolveId(api, 'tournament', id), 'resume', options, limitsOf(options));
    });

  for (const [name, description] of [
    ['follow', 'follow one to its standings'],
    ['pause', 'start no more matches and make no more calls'],
    ['cancel', 'end one'],
  ] as const) {
    subcommand(`${name} <id>`, description).action(async (typed: string, options: CommonOptions) => {
      const api = await connect(options);
      const id = await resolveId(api, 'tournament', typed);
      await (name === 'follow' ? actions.follow(api, id, options) : actions.steer(api, id, name, options));
    });
  }

  subcommand('list', 'list the latest').action(async (options: CommonOptions) =>
    actions.list(await connect(options), options),
  );
}

function withLimits(command: Command): Command {
  return command
    .option('--concurrency <count>', 'matches at once (8 at first)', parseNumber)
    .option('--max-cost <dollars>', 'pause at this cost', (text) => parseNumber(text.replace(/^\$/, '')))
    .option('--max-calls <count>', 'pause at this many calls to agents, built-in bots aside', parseNumber)
    .option('--detach', 'do not follow it');
}

function limitsOf({ concurrency, maxCost, maxCalls }: LimitOptions): ResumeRequest {
  return {
    concurrency,
    max_cost_usd: maxCost === false ? null : maxCost,
    max_calls: maxCalls === false ? null : maxCalls,
  };
}

function parseNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}
