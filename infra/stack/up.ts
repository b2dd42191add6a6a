import { once } from 'node:events';
import { onAbort } from '../kit/async/async.ts';
import { takeHome } from './down.ts';
import type { Terminal } from './logs/terminal.ts';
import { hasGateway, type PlanOptions, planStack } from './plan.ts';
import { checkPublicPort } from './ports.ts';
import type { Settings } from './settings.ts';
import { type Startup, startStack } from './start.ts';
import { clearState } from './state.ts';
import { readStatus } from './status.ts';
import { Supervisor } from './supervisor.ts';
import { reportWaiting } from './waiting.ts';

interface Controls {
  stop: AbortSignal;
  /** Aborts the model calls that a stopping stack still waits for. */
  hurry: AbortSignal;
  /** Tells the operator how to abort those calls. */
  forceHint: string;
  onReady(hasGateway: boolean): void;
}

/** Runs the stack until `stop` is aborted. However it ends, no process is left. */
export async function up(
  settings: Settings,
  options: PlanOptions,
  terminal: Terminal,
  controls: Controls,
): Promise<void> {
  const plan = planStack(options);
  const { home } = settings;
  const lock = await takeHome(home, (count) =>
    terminal.say(`Stopped what an earlier run left behind (${count} running)`),
  );
  if (!lock) throw new Error(alreadyRunning(home));

  try {
    if (hasGateway(plan)) await checkPublicPort(settings.host, settings.port);
    const supervisor = new Supervisor(home, terminal);
    const signal = controls.stop;
    if (!signal.aborted) await supervise({ plan, settings, supervisor, terminal, signal }, controls);
  } finally {
    lock.release();
  }
}

async function supervise(startup: Startup, { stop, hurry, forceHint, onReady }: Controls): Promise<void> {
  const { plan, settings, supervisor, terminal } = startup;
  onAbort(hurry, () => supervisor.hurry());
  const endReports = reportWaiting(() => supervisor.waitingFor, terminal.say, forceHint);
  const stopped = once(stop, 'abort');
  const starting = startStack(startup);
  try {
    await Promise.race([stopped, starting]);
    if (!stop.aborted) onReady(hasGateway(plan));
    await stopped;
    terminal.say('Stopping...');
  } finally {
    await Promise.allSettled([supervisor.stop(), starting]);
    endReports();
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
