import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { commandText } from '../cli/terminal/command-text.ts';
import { onAbort } from '../kit/async/async.ts';
import { clearLeftovers } from './down.ts';
import { lockFolder, logsFolder, openHome } from './home.ts';
import type { Terminal } from './logs/terminal.ts';
import { hasGateway, type Plan, planStack, type Wishes } from './plan.ts';
import { checkPublicPort } from './ports.ts';
import { tryLock } from './process/lock.ts';
import { finishRestore } from './restored.ts';
import { agentsFileOf, type Settings } from './settings.ts';
import { startStack } from './start.ts';
import { clearState } from './state.ts';
import { readStatus } from './status.ts';
import { Supervisor } from './supervisor.ts';
import { reportWaiting } from './waiting.ts';

interface Controls {
  stop: AbortSignal;
  /** Cuts the last calls short. */
  hurry: AbortSignal;
  onReady(): void;
}

/** Runs the stack until `stop` is aborted. However it ends, no process is left. */
export async function up(
  settings: Settings,
  wishes: Wishes,
  terminal: Terminal,
  controls: Controls,
): Promise<void> {
  const plan = planStack(wishes);
  const { home } = settings;
  openHome(home);
  const lock = tryLock(lockFolder(home));
  if (!lock) throw new Error(alreadyRunning(home));

  try {
    const leftovers = await clearLeftovers(home);
    if (leftovers > 0) terminal.say(`Stopped what an earlier run left behind (${leftovers} running)`);
    finishRestore(home);
    if (hasGateway(plan)) await checkPublicPort(settings.host, settings.port);
    if (!controls.stop.aborted) await supervise(plan, settings, terminal, controls);
  } finally {
    lock.release();
  }
}

async function supervise(
  plan: Plan,
  settings: Settings,
  terminal: Terminal,
  { stop, hurry, onReady }: Controls,
): Promise<void> {
  const supervisor = new Supervisor(settings.home, terminal);
  onAbort(hurry, () => supervisor.hurry());
  const forceHint = `A second Ctrl-C, or \`${commandText('down --force', settings.env)}\`, cuts the calls short.`;
  const endReports = reportWaiting(() => supervisor.waitingFor, terminal.say, forceHint);
  const stopped = once(stop, 'abort');
  const starting = startStack({ plan, settings, supervisor, terminal, signal: stop });
  try {
    await Promise.race([stopped, starting]);
    if (!stop.aborted) {
      terminal.say(readyText(plan, settings));
      onReady();
    }
    await stopped;
    terminal.say('Stopping...');
  } finally {
    await Promise.allSettled([supervisor.stop(), starting]);
    endReports();
    clearState(settings.home);
  }
}

function readyText(plan: Plan, settings: Settings): string {
  const { home, url, env } = settings;
  const file = agentsFileOf(settings);
  return [
    `Data is in ${home}, logs in ${logsFolder(home)}`,
    existsSync(file)
      ? `Agents are in ${file}`
      : `Your own agents go in ${file}, which \`${commandText('init', env)}\` writes`,
    env.AGORA_PUBLIC_URL && `Outsiders are told the address ${env.AGORA_PUBLIC_URL}`,
    env.AGORA_TOKEN && 'The operator signs in with AGORA_TOKEN, and others need a key',
    `\nAgora is ready${hasGateway(plan) ? ` at ${url}` : ''}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function alreadyRunning(home: string): string {
  const { url } = readStatus(home);
  return (
    `Agora is already running on ${home}${url ? `, at ${url}` : ''}. ` +
    'Stop it with `agora down`, or give this one its own AGORA_HOME and AGORA_PORT.'
  );
}
