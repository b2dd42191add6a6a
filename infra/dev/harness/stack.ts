import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type LoggedChild, PrivateStack } from '../../cli/demo/private-stack.ts';
import type { PlanOptions } from '../../stack/plan.ts';
import { isRunning } from '../../stack/process/identity.js';
import { readSettings } from '../../stack/settings.ts';
import { FORCE_SIGNAL } from '../../stack/signals.ts';
import type { Status } from '../../stack/status.ts';
import { scratchFolder } from './run.ts';
import { createSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';

export interface StackOptions extends SandboxOptions {
  runners?: number;
  /** Services and servers to leave out. The default is MongoDB alone. */
  without?: string[];
  /** Whether to also run the playground and the a2a-gateway. */
  meeting?: boolean;
}

export interface Stack extends Pick<Sandbox, 'url' | 'dir' | 'home' | 'env' | 'agora'> {
  /** What `agora status --json` prints. */
  status(): Promise<Status>;
  /** The running processes of a service or server. */
  pids(name: string): Promise<number[]>;
  /** All that `agora up` has printed, over all restarts. */
  output(): string;
  /** Stops `agora up` and starts it again on the same port and data. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export function wishesOf({ runners = 1, without = ['mongodb'], meeting = false }: StackOptions): PlanOptions {
  return { runners, without: meeting ? without : [...without, 'playground', 'a2a-gateway'] };
}

/** Runs the built `agora up`, and resolves once it is ready. If it exits instead, the error holds its error output. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const { dispose, up, ...sandbox } = await createSandbox(options);
  const settings = { ...readSettings(sandbox.env), workDir: sandbox.dir };
  const stack = new PrivateStack(settings, wishesOf(options), options.cliEntry);
  const runs: LoggedChild[] = [];
  try {
    const links = scratchFolder('servers');
    for (const [{ executable }, { path }] of await stack.install(console.error))
      symlinkSync(path, join(links, executable));
    // A PATH of the test's own may lack the servers that were found on the developer's.
    if (options.env?.PATH) sandbox.env.PATH = options.env.PATH + delimiter + links;
    runs.push(await stack.start());
  } catch (error) {
    await dispose();
    throw error;
  }

  return {
    ...sandbox,
    status: async () => stack.status(),
    pids: async (name) => stack.status().processes.flatMap((each) => (each.name === name ? each.pid : [])),
    output: () => runs.map((run) => run.log()).join(''),
    async restart(): Promise<void> {
      await runs.at(-1)?.stop();
      runs.push(await stack.start());
    },
    async stop(): Promise<void> {
      for (const { identity } of runs)
        if (identity && isRunning(identity)) process.kill(identity.pid, FORCE_SIGNAL);
      await Promise.all(runs.map(({ exited }) => exited));
      await dispose();
    },
  };
}
