import { once } from 'node:events';
import { clearLeftovers } from './down.ts';
import { lockFolder, logsFolder, openHome } from './home.ts';
import type { Terminal } from './logs/terminal.ts';
import { hasGateway, type Plan, planStack, type Wishes } from './plan.ts';
import { checkPublicPort } from './ports.ts';
import { tryLock } from './process/lock.ts';
import { finishRestore } from './restored.ts';
import { patienceMsOf } from './services.ts';
import type { Settings } from './settings.ts';
import { startStack } from './start.ts';
import { clearState } from './state.ts';
import { readStatus } from './status.ts';
import { Supervisor } from './supervisor.ts';

/** Runs the stack until `stop` is aborted. However it ends, no process is left. `hurry` cuts its last calls short. */
export async function up(
  settings: Settings,
  wishes: Wishes,
  terminal: Terminal,
  stop: AbortSignal,
  hurry?: AbortSignal,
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
    if (!stop.aborted) await supervise(plan, settings, terminal, stop, hurry);
  } finally {
    lock.release();
  }
}

async function supervise(
  plan: Plan,
  settings: Settings,
  terminal: Terminal,
  stop: AbortSignal,
  hurry?: AbortSignal,
): Promise<void> {
  const supervisor = new Supervisor(settings.home, terminal);
  hurry?.addEventListener('abort', () => supervisor.hurry());
  const stopped = once(stop, 'abort');
  const starting = startStack({ plan, settings, supervisor, terminal, signal: stop });
  try {
    await Promise.race([stopped, starting]);
    if (!stop.aborted) {
      terminal.say(`Data is in ${settings.home}, logs in ${logsFolder(settings.home)}`);
      terminal.say(
        `\nAgora is ready${hasGateway(plan) ? ` at ${settings.url}` : ''}\nPress Ctrl-C to stop.\n`,
      );
    }
    await stopped;
    terminal.say('Stopping...');
    terminal.say(
      `Calls under way get ${patienceMsOf(settings) / 1000} s (AGORA_DRAIN_MS). Press Ctrl-C again to cut them short.`,
    );
  } finally {
    await Promise.allSettled([supervisor.stop(), starting]);
    clearState(settings.home);
  }
}

function alreadyRunning(home: string): string {
  const { url } = readStatus(home);
  return (
    `Agora is already running on ${home}${url ? `, at ${url}` : ''}. ` +
    'Stop it with `agora down`, or give this one its own AGORA_HOME and AGORA_PORT.'
  );
}
