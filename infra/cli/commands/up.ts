import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { notifyParent, startDetached, supervisorLogOf, withLogFile } from '../../stack/detach.ts';
import { UsageError } from '../../stack/errors.ts';
import { logsFolder } from '../../stack/home.ts';
import { agentsFileOf, readSettings, type Settings } from '../../stack/settings.ts';
import { FORCE_SIGNAL } from '../../stack/signals.ts';
import { readStatus } from '../../stack/status.ts';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { commandText } from '../terminal/command-text.ts';
import { collectNames } from '../terminal/list-options.ts';
import { openTerminal } from '../terminal/stack-terminal.ts';
import { hurryRequest, stopRequest } from '../terminal/stop-request.ts';
import { jsonText } from '../terminal/text.ts';

const MAX_RUNNERS = 64;

interface Options {
  runners: number;
  without?: string[];
  verbose?: true;
  detach?: true;
  detached?: true;
  json?: true;
}

export function registerUp(program: Command): void {
  program
    .command('up')
    .description('run the whole stack, without Docker')
    .option('-d, --detach', 'return once it is ready, and leave it running when the terminal closes')
    .option('--runners <count>', 'how many agent runners to start', parseRunners, 1)
    .option('--without <names>', 'services or servers to leave out, separated by commas', collectNames)
    .option('--verbose', 'show every log line, not just warnings and errors')
    .option('--json', 'with --detach: print what `agora status --json` prints')
    .addOption(new Option('--detached', 'this is the process that --detach started').hideHelp())
    .action(async (options: Options) => {
      const settings = readSettings(process.env);
      if (options.json && !options.detach) throw new UsageError('--json needs --detach.');
      await (options.detach && !options.detached ? detach : supervise)(settings, options);
    });
}

async function supervise(
  settings: Settings,
  { runners, without = [], verbose, detached }: Options,
): Promise<void> {
  const { up } = await import('../../stack/up.ts');
  const screen = openTerminal({ verbose: verbose ?? false });
  const terminal = detached ? withLogFile(screen, settings.home) : screen;
  return up(settings, { runners, without }, terminal, {
    stop: stopRequest({ outlivesParent: detached }),
    hurry: hurryRequest(FORCE_SIGNAL),
    forceHint: `A second Ctrl-C, or \`${commandText('down --force')}\`, cuts the calls short.`,
    onReady(hasGateway): void {
      terminal.say(readyText(hasGateway, settings));
      if (detached) notifyParent();
      else terminal.say('Press Ctrl-C to stop.\n');
    },
  });
}

function readyText(hasGateway: boolean, settings: Settings): string {
  const { home, url, env } = settings;
  const file = agentsFileOf(settings);
  return [
    `Data is in ${home}, logs in ${logsFolder(home)}`,
    existsSync(file)
      ? `Agents are in ${file}`
      : `Your own agents go in ${file}, which \`${commandText('init', env)}\` writes`,
    env.AGORA_PUBLIC_URL && `Outsiders are told the address ${env.AGORA_PUBLIC_URL}`,
    env.AGORA_TOKEN && 'The operator signs in with AGORA_TOKEN, and others need a key',
    `\nAgora is ready${hasGateway ? ` at ${url}` : ''}`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function detach({ home }: Settings, { json }: Options): Promise<void> {
  const args = [...process.argv.slice(2), '--detached'];
  const exitCode = await startDetached(args, json ? process.stderr : process.stdout, {
    stop: stopRequest(),
    hurry: hurryRequest(FORCE_SIGNAL),
  });
  // The child has printed its own error. If it exited with 0 before it was ready, the user interrupted it.
  if (exitCode !== null) process.exitCode = exitCode || EXIT_INTERRUPTED;
  else if (json) console.log(jsonText(readStatus(home)));
  else
    console.log(
      `It runs in the background, and reports to ${supervisorLogOf(home)}. \`${commandText('down')}\` stops it.`,
    );
}

function parseRunners(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_RUNNERS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${MAX_RUNNERS}.`);
}
