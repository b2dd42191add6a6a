import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { planStack, type Wishes } from '../../stack/plan.ts';
import { readStatus, type Status } from '../../stack/status.ts';
import { provideForTests } from './local-server.ts';
import { scratchFolder } from './run.ts';
import { createSandbox, type Sandbox, type SandboxOptions, type UpProcess } from './sandbox.ts';

export interface StackOptions extends SandboxOptions {
  runners?: number;
  /** Services and servers to leave out. MongoDB, unless this says otherwise. */
  without?: string[];
  /** The playground and the a2a-gateway run only when a test asks for them. */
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

export function wishesOf({ runners = 1, without = ['mongodb'], meeting = false }: StackOptions): Wishes {
  return { runners, without: meeting ? without : [...without, 'playground', 'a2a-gateway'] };
}

/** Runs the built `agora up`, and resolves once it is ready. If it exits instead, the error holds its output. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const { runners, without } = wishesOf(options);
  const { dispose, up, ...sandbox } = await createSandbox(options);
  const runs: UpProcess[] = [];

  async function start(): Promise<void> {
    const run = up(`--runners=${runners}`, `--without=${without.join(',')}`);
    runs.push(run);
    await run.ready();
  }

  try {
    // Installed from here, since the sandbox knows nothing of the developer's proxies and package caches.
    const servers = planStack({ runners, without }).servers.filter(
      (server) => !sandbox.env[server.urlVariable],
    );
    const links = scratchFolder('servers');
    for (const server of servers) {
      symlinkSync((await provideForTests(server, sandbox.home)).path, join(links, server.executable));
    }
    // A PATH of the test's own may lack the servers that were found on the developer's.
    if (options.env?.PATH) sandbox.env.PATH = options.env.PATH + delimiter + links;
    await start();
  } catch (error) {
    await dispose();
    throw error;
  }

  return {
    ...sandbox,
    status: async () => readStatus(sandbox.home),
    pids: async (name) =>
      readStatus(sandbox.home)
        .processes.filter((each) => each.name === name)
        .map(({ pid }) => pid),
    output: () => runs.map((run) => run.output()).join(''),
    async restart(): Promise<void> {
      runs.at(-1)?.process.kill('SIGTERM');
      await runs.at(-1)?.exited;
      await start();
    },
    stop: dispose,
  };
}
