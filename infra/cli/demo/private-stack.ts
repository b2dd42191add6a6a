/**
 * A throwaway stack for the demo, the tests, the benchmarks and the chaos runs. It shares only the installed servers
 * with the user's own stack. `startRunner` starts runners outside `agora up`, so that a killed one stays dead.
 */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { down } from '../../stack/down.ts';
import { serverEnv } from '../../stack/environment.ts';
import { serverFolder } from '../../stack/home.ts';
import { type PlanOptions, planStack } from '../../stack/plan.ts';
import { pickPort } from '../../stack/ports.ts';
import { type Child, describeExit, launch } from '../../stack/process/child.ts';
import type { Program } from '../../stack/process/program.ts';
import { readAccess } from '../../stack/servers/access.ts';
import { findBinary, provideBinary } from '../../stack/servers/locate.ts';
import type { Binary, Server } from '../../stack/servers/server.ts';
import { CLI_ENTRY, serviceProgram } from '../../stack/services.ts';
import { readSettings, type Settings } from '../../stack/settings.ts';
import { readStatus, type Status } from '../../stack/status.ts';
import type { View } from './scripted-model.ts';
import { KEY_VARIABLE } from './scripted-roles.ts';

const ARENA = ['history', 'postgres', 'analyst', 'game-engine'];
const MEETING = ['playground', 'a2a-gateway'];
/** Which services and servers to run, by purpose. */
export const PRESETS = {
  squads: { runners: 0, without: [...ARENA, ...MEETING] },
  rooms: { runners: 0, without: [...ARENA, 'a2a-gateway', 'mongodb'] },
  /** Matches without the analyst, so their moves are not graded. */
  matches: { runners: 0, without: [...MEETING, 'analyst', 'mongodb'] },
  everything: { runners: 0, without: [] },
  /** What `agora up` runs when given no options. */
  default: { runners: 1, without: [] },
};
export type Purpose = keyof typeof PRESETS;
const UP_WITHIN_MS = 120_000;
const DOWN_WITHIN_MS = 40_000;
const MAX_LOG_LINES = 20_000;

export interface LoggedChild extends Child {
  /** The latest lines that the process has printed. */
  log(): string;
}

export interface PrivateRunner extends LoggedChild {
  label: string;
  pid: number;
  /** The runner's HOME and TMPDIR. */
  home: string;
}

/** A scrubbed environment with a free port, whose HOME and AGORA_HOME are `home`. */
export async function privateSettings(home: string, variables: NodeJS.ProcessEnv = {}): Promise<Settings> {
  const user = readSettings(process.env);
  const env = {
    ...serverEnv(process.env),
    HOME: home,
    AGORA_HOME: home,
    AGORA_TOOLS: user.tools,
    AGORA_PORT: String(await pickPort({ reserved: user.port })),
    AGORA_DETECT_CLIS: 'false',
    ...variables,
  };
  return { ...readSettings(env), workDir: home };
}

export class PrivateStack {
  readonly url: string;
  readonly #settings: Settings;
  readonly #wishes: PlanOptions;
  readonly #cliEntry: string;
  readonly #runners: PrivateRunner[] = [];
  readonly #children: Child[] = [];
  #runnerCount = 0;
  #isRemoved = false;

  /** `cliEntry` is the built `agora` command to run. */
  constructor(settings: Settings, wishes: PlanOptions, cliEntry = CLI_ENTRY) {
    this.url = settings.url;
    this.#settings = settings;
    this.#wishes = wishes;
    this.#cliEntry = cliEntry;
  }

  /** Makes a temporary home in `parent`, and starts nothing yet. `variables` are added to the environment. */
  static async create(
    variables: NodeJS.ProcessEnv = {},
    parent = tmpdir(),
    purpose: Purpose = 'squads',
  ): Promise<PrivateStack> {
    const home = mkdtempSync(join(parent, 'agora-private-'));
    return new PrivateStack(await privateSettings(home, variables), PRESETS[purpose]);
  }

  /** Finds or installs each server that the stack runs. It uses the user's environment, for their proxies and mirrors. */
  async install(say: (message: string) => void, signal?: AbortSignal): Promise<Map<Server, Binary>> {
    const { home, env } = this.#settings;
    const settings = readSettings(process.env);
    const binaries = new Map<Server, Binary>();
    for (const server of planStack(this.#wishes).servers.filter(({ urlVariable }) => !env[urlVariable])) {
      const folder = serverFolder(home, server.name);
      const { binary } = await findBinary(server, server.requirement(folder), settings);
      if (!binary) say(`${server.title} is missing. Installing it needs the network, this once.`);
      binaries.set(
        server,
        binary ?? (await provideBinary(server, folder, { settings, signal, onProgress: say })),
      );
    }
    return binaries;
  }

  /** Runs `agora up`, and returns that process once it is ready. A later call starts again on the same data. */
  async start(): Promise<LoggedChild> {
    const { workDir, env } = this.#settings;
    const { runners, without } = this.#wishes;
    const program: Program = {
      name: 'up',
      label: 'agora up',
      command: process.execPath,
      args: [this.#cliEntry, 'up', `--runners=${runners}`, `--without=${without.join(',')}`],
      cwd: workDir,
      env,
      fd3: 'ipc',
      stop: { stage: 'server', signal: 'SIGTERM', graceMs: DOWN_WITHIN_MS },
      probe: async () => {
        if (!up.log().includes('Agora is ready')) throw new Error(up.log());
      },
      readyWithinMs: UP_WITHIN_MS,
      parseLine: (text, stream) => ({ level: stream === 'stderr' ? 'error' : 'info', text }),
    };
    const up = this.#launch(program);
    await untilReady(program.label, up);
    if (this.#wishes === PRESETS.squads && !this.status().mongodb_url)
      throw new Error(`Squads need MongoDB, which did not start.\n${up.log()}`);
    return up;
  }

  /** Stops everything, and keeps the data. */
  async stop(): Promise<void> {
    await this.killRunners();
    await Promise.all(this.#children.map((child) => child.stop()));
    await down(this.#settings.home);
  }

  /** The URL of this stack's NATS, with the services' login. */
  get natsUrl(): string {
    const { port, passwords } = readAccess(serverFolder(this.#settings.home, 'nats')) ?? {};
    return `nats://agora:${passwords?.agora}@${this.#settings.host}:${port}`;
  }

  /** The history service's database. */
  get databaseUrl(): string {
    const { port, passwords } = readAccess(serverFolder(this.#settings.home, 'postgres')) ?? {};
    return `postgres://agora:${passwords?.agora}@${this.#settings.host}:${port}/history`;
  }

  status(): Status {
    return readStatus(this.#settings.home);
  }

  /** Starts a runner, and waits until it is ready. `config` is the content of its agora.yaml. */
  async startRunner(config: object, variables: NodeJS.ProcessEnv = {}): Promise<PrivateRunner> {
    const label = `runner-${++this.#runnerCount}`;
    const home = join(this.#settings.home, label);
    mkdirSync(home);
    writeFileSync(join(home, 'agora.yaml'), JSON.stringify(config));
    const services = planStack({ ...this.#wishes, runners: 1 }).replicas.map(({ name }) => name);
    const env = {
      HOME: home,
      TMPDIR: home,
      NATS_URL: this.natsUrl,
      AGORA_SERVICES: services.join(','),
      [KEY_VARIABLE]: dummyKeyOf(label),
      ...variables,
    };
    const settings = { ...this.#settings, workDir: home };
    const child = this.#launch(await serviceProgram({ name: 'agent-runner', label }, settings, env));
    const runner = { ...child, label, home, pid: child.identity?.pid ?? Number.NaN };
    this.#runners.push(runner);
    await untilReady(label, child);
    return runner;
  }

  /** The runner that made this model call. Each runner has a dummy key of its own. */
  callerOf({ headers }: View): PrivateRunner {
    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const runner = this.#runners.find(({ label }) => dummyKeyOf(label) === key);
    if (!runner) throw new Error("The call came from none of this stack's runners.");
    return runner;
  }

  async killRunners(): Promise<void> {
    await Promise.all(this.#runners.map((runner) => runner.kill()));
  }

  /** Ends every process, also during a start, and deletes the data. */
  async remove(): Promise<void> {
    this.#isRemoved = true;
    await this.stop();
    await rm(this.#settings.home, { recursive: true, force: true, maxRetries: 5 });
  }

  #launch(program: Program): LoggedChild {
    if (this.#isRemoved) throw new Error('The stack has been removed.');
    const lines: string[] = [];
    const child = launch(program, (line) => lines.push(`${line}\n`) > MAX_LOG_LINES && lines.shift());
    this.#children.push(child);
    return { ...child, log: () => lines.join('') };
  }
}

export async function untilReady(label: string, child: Child): Promise<void> {
  if (!(await child.becomesReady())) throw new Error(describeExit(label, await child.exited));
}

function dummyKeyOf(label: string): string {
  return `dummy-key-of-${label}`;
}
