/**
 * A throwaway stack, whose only model is on loopback. It shares nothing with the user's own but the installed
 * servers. Its runners are started apart from `agora up`, so that one that is killed stays dead.
 */
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { down } from '../../stack/down.ts';
import { serverEnv } from '../../stack/environment.ts';
import { serverFolder } from '../../stack/home.ts';
import { planStack } from '../../stack/plan.ts';
import { pickPort } from '../../stack/ports.ts';
import { type Child, describeExit, launch } from '../../stack/process/child.ts';
import type { Program } from '../../stack/process/program.ts';
import { readAccess } from '../../stack/servers/access.ts';
import { findBinary, provideBinary } from '../../stack/servers/locate.ts';
import { CLI_ENTRY, serviceProgram } from '../../stack/services.ts';
import { readSettings, type Settings } from '../../stack/settings.ts';
import { readStatus, type Status } from '../../stack/status.ts';
import type { View } from './scripted-model.ts';
import { KEY_VARIABLE } from './scripted-roles.ts';

const ARENA = ['history', 'postgres', 'analyst', 'game-engine'];
const MEETING = ['playground', 'a2a-gateway'];
const WISHES = {
  squads: { runners: 0, without: [...ARENA, ...MEETING] },
  rooms: { runners: 0, without: [...ARENA, 'a2a-gateway', 'mongodb'] },
  /** With no grading. */
  matches: { runners: 0, without: [...MEETING, 'analyst', 'mongodb'] },
  everything: { runners: 0, without: [] },
  /** As a bare `agora up`. */
  default: { runners: 1, without: [] },
};
export type Purpose = keyof typeof WISHES;
const UP_WITHIN_MS = 120_000;
const DOWN_WITHIN_MS = 40_000;
const MAX_LOG_CHARS = 100_000;

interface LoggedChild extends Child {
  /** The end of what it has printed. */
  log(): string;
}

export interface PrivateRunner extends LoggedChild {
  label: string;
  pid: number;
  /** Its HOME, and its TMPDIR. */
  home: string;
}

export class PrivateStack {
  readonly url: string;
  /** Which services it runs. Set it before `install`. */
  purpose: Purpose = 'squads';
  readonly #settings: Settings;
  readonly #user: Settings;
  readonly #runners: PrivateRunner[] = [];
  readonly #children: Child[] = [];
  #runnerCount = 0;
  #isRemoved = false;

  private constructor(settings: Settings, user: Settings) {
    this.url = settings.url;
    this.#settings = settings;
    this.#user = user;
  }

  /** Starts nothing yet. `variables` are added to its scrubbed environment. */
  static async create(variables: NodeJS.ProcessEnv = {}, parent = tmpdir()): Promise<PrivateStack> {
    const user = readSettings(process.env);
    const port = await pickPort({ reserved: user.port });
    const home = mkdtempSync(join(parent, 'agora-private-'));
    const env = {
      ...serverEnv(process.env),
      HOME: home,
      AGORA_HOME: home,
      AGORA_TOOLS: user.tools,
      AGORA_PORT: String(port),
      AGORA_DETECT_CLIS: 'false',
      ...variables,
    };
    return new PrivateStack({ ...readSettings(env), workDir: home }, user);
  }

  /** Installs the servers that are missing, in the user's environment, which knows their proxies and mirrors. */
  async install(say: (message: string) => void, signal?: AbortSignal): Promise<void> {
    for (const server of planStack(WISHES[this.purpose]).servers) {
      const folder = serverFolder(this.#settings.home, server.name);
      if ((await findBinary(server, server.requirement(folder), this.#user)).binary) continue;
      say(`${server.title} is missing. Installing it needs the network, this once.`);
      await provideBinary(server, folder, { settings: this.#user, signal, onProgress: say });
    }
  }

  /** Starts the servers and the services. After they have died, it does so on the same data. */
  async start(): Promise<void> {
    const { home, env } = this.#settings;
    const { runners, without } = WISHES[this.purpose];
    const program: Program = {
      name: 'up',
      label: 'agora up',
      command: process.execPath,
      args: [CLI_ENTRY, 'up', `--runners=${runners}`, `--without=${without.join(',')}`],
      cwd: home,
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
    if (this.purpose === 'squads' && !this.status().mongodb_url)
      throw new Error(`Squads need MongoDB, which did not start.\n${up.log()}`);
  }

  /** Stops everything, and keeps the data. */
  async stop(): Promise<void> {
    await this.killRunners();
    await Promise.all(this.#children.map((child) => child.stop()));
    await down(this.#settings.home);
  }

  /** With the services' login. */
  get natsUrl(): string {
    const { port, passwords } = readAccess(serverFolder(this.#settings.home, 'nats')) ?? {};
    return `nats://agora:${passwords?.agora}@${this.#settings.host}:${port}`;
  }

  /** History's. */
  get databaseUrl(): string {
    const { port, passwords } = readAccess(serverFolder(this.#settings.home, 'postgres')) ?? {};
    return `postgres://agora:${passwords?.agora}@${this.#settings.host}:${port}/history`;
  }

  status(): Status {
    return readStatus(this.#settings.home);
  }

  /** `config` is what its agora.yaml holds. */
  async startRunner(config: object, variables: NodeJS.ProcessEnv = {}): Promise<PrivateRunner> {
    const label = `runner-${++this.#runnerCount}`;
    const home = join(this.#settings.home, label);
    mkdirSync(home);
    writeFileSync(join(home, 'agora.yaml'), JSON.stringify(config));
    const services = planStack({ ...WISHES[this.purpose], runners: 1 }).replicas.map(({ name }) => name);
    const program = await serviceProgram(
      { name: 'agent-runner', label },
      { ...this.#settings, workDir: home },
      {
        HOME: home,
        TMPDIR: home,
        NATS_URL: this.natsUrl,
        AGORA_SERVICES: services.join(','),
        [KEY_VARIABLE]: dummyKeyOf(label),
        ...variables,
      },
    );
    const child = this.#launch(program);
    const runner = { ...child, label, home, pid: child.identity?.pid ?? Number.NaN };
    this.#runners.push(runner);
    await untilReady(label, child);
    return runner;
  }

  /** The runner that made this model call. Each has a dummy key of its own. */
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
    let log = '';
    const child = launch(program, (line) => {
      log = `${log}${line}\n`.slice(-MAX_LOG_CHARS);
    });
    this.#children.push(child);
    return { ...child, log: () => log };
  }
}

async function untilReady(label: string, child: Child): Promise<void> {
  if (!(await child.becomesReady())) throw new Error(describeExit(label, await child.exited));
}

function dummyKeyOf(label: string): string {
  return `dummy-key-of-${label}`;
}
