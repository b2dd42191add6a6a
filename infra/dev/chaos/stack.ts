/** The built services, two of each, on their three servers. Every connection to a server crosses a proxy of its own. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pick } from 'es-toolkit';
import { messageOf, pause } from '#kit';
import { PRESETS, PrivateStack, privateSettings } from '../../cli/demo/private-stack.ts';
import { KEY_VARIABLE } from '../../cli/demo/scripted-roles.ts';
import { logsFolder, openHome, serverFolder } from '../../stack/home.ts';
import { pickPort } from '../../stack/ports.ts';
import { describeExit } from '../../stack/process/child.ts';
import { type Program, STOP_STAGES } from '../../stack/process/program.ts';
import { SERVERS } from '../../stack/servers/index.ts';
import type { Server, ServerName } from '../../stack/servers/server.ts';
import { type Replica, SERVICES } from '../../stack/services.ts';
import { readSettings } from '../../stack/settings.ts';
import { EMPTY_STATE, writeState } from '../../stack/state.ts';
import { Journal } from './journal.ts';
import { endLeftovers, newStrayCommand } from './leftovers.ts';
import { Part } from './part.ts';
import { TcpProxy } from './proxy.ts';
import { type Fault, REPLICAS } from './schedule.ts';

const DRAIN_MS = 3000;
/** Matches the log line of a 500. A failed request between services is retried, so only the log shows it. */
const FAILED_ANSWER = /"msg":"(Could not answer .*|A request failed|A command failed)"/;

export class ChaosStack {
  readonly gatewayUrls: string[] = [];
  readonly strayCommand = newStrayCommand();
  readonly journal = new Journal();
  readonly #home: string;
  readonly #parts = new Map<string, Part>();
  readonly #wires: { server: ServerName; client: string; proxy: TcpProxy }[] = [];
  readonly #urls = new Map<ServerName, string>();

  constructor(home: string) {
    this.#home = home;
  }

  /** `entry` is the `agora` command to run, and `agents` what agora.yaml holds. */
  async start(entry: string, agents: object, say: (line: string) => void): Promise<void> {
    openHome(this.#home);
    writeFileSync(join(this.#home, 'agora.yaml'), JSON.stringify(agents));
    const stack = new PrivateStack(await privateSettings(this.#home), PRESETS.everything, entry);
    for (const [server, binary] of await stack.install(say)) {
      const folder = serverFolder(this.#home, server.name);
      const { program, url } = await server.prepare(binary, folder, readSettings(process.env));
      this.#urls.set(server.name, url);
      this.#add(program);
    }
    await Promise.all(SERVERS.map(({ name }) => this.#part(name).start()));
    for (const replica of REPLICAS) this.#add(await this.#programOf(replica, stack));
    await Promise.all(REPLICAS.map(({ label }) => this.#part(label).start()));
  }

  /** The server itself, with no proxy between. */
  urlOf(server: ServerName): string {
    return this.#urls.get(server) ?? '';
  }

  /** Injects a fault, and resolves when it is over. The signal ends it early. */
  inject(fault: Fault, signal: AbortSignal): Promise<void> {
    const holdFault = async (harm: () => Promise<() => void>): Promise<void> => {
      const from = Date.now();
      const heal = await harm();
      const isDrained = fault.kind === 'restart' && Date.now() - from < DRAIN_MS;
      await pause(fault.forMs, signal);
      heal();
      this.journal.faults.push({ ...fault, from, to: Date.now(), isDrained });
    };
    if ('part' in fault) {
      const part = this.#part(fault.part);
      return part.serially(() => holdFault(() => part.harm(fault.kind)));
    }
    return holdFault(async () => {
      const heals = this.#wires
        .filter(({ server, client }) => server === fault.server && client === (fault.client ?? client))
        .map(({ proxy }) => proxy.impair(fault));
      return () => {
        for (const heal of heals) heal();
      };
    });
  }

  /** The reason why each unready part is not ready. */
  async unreadyReasons(): Promise<string[]> {
    const verdicts = [...this.#parts.values()].map(({ program }) =>
      program.probe().then(
        () => [],
        (error: unknown) => [`${program.label} is not ready: ${messageOf(error)}`],
      ),
    );
    return (await Promise.all(verdicts)).flat();
  }

  /** Stops it as `agora down` would, and notes whatever that did not end. */
  async stop(): Promise<void> {
    const parts = [...this.#parts.values()];
    for (const stage of STOP_STAGES) {
      const stops = parts
        .filter(({ program }) => program.stop.stage === stage)
        .map(async (part) => {
          const exit = await part.stop();
          if (stage !== 'server' && exit?.summary.includes('SIGKILL'))
            this.journal.leftovers.push(`${part.program.label}, which SIGTERM did not end`);
        });
      await Promise.all(stops);
    }
    for (const { proxy } of this.#wires) proxy.close();
    const known = parts.flatMap(({ processes }) => [...processes.values()]);
    this.journal.leftovers.push(...(await endLeftovers(known, this.strayCommand)));
  }

  async #programOf(replica: Replica, stack: PrivateStack): Promise<Program> {
    const { name, label } = replica;
    // Settings for each replica, so that each gateway has a port of its own.
    const settings = await privateSettings(this.#home, { AGORA_DRAIN_MS: String(DRAIN_MS) });
    if (name === 'gateway') this.gatewayUrls.push(settings.url);
    // A runner's dummy key is its label, by which the model knows who calls.
    const wiring: NodeJS.ProcessEnv = name === 'agent-runner' ? { [KEY_VARIABLE]: label } : {};
    for (const server of SERVERS.filter((each) => SERVICES[name].needs.includes(each.name))) {
      wiring[server.urlVariable] = await this.#wire(server, label);
    }
    return stack.programOf(replica, wiring, settings);
  }

  /** MongoDB's URL asks for a direct connection, so its driver does not go around the proxy to the member's address. */
  async #wire({ name: server }: Server, client: string): Promise<string> {
    const url = new URL(this.urlOf(server));
    const proxy = new TcpProxy(Number(url.port));
    this.#wires.push({ server, client, proxy });
    url.port = String(await pickPort());
    await proxy.listen(Number(url.port));
    return url.href;
  }

  #add(program: Program): void {
    const { label, stop } = program;
    const part = new Part(program, join(logsFolder(this.#home), `${label}.log`), {
      onLaunch: () => this.#recordState(),
      onLine: (line) => {
        const [, failure] = FAILED_ANSWER.exec(line) ?? [];
        if (failure) this.journal.remarks.push(`${label} logged: ${failure.replaceAll('\\"', '"')}`);
      },
      onCrash: (exit) => stop.stage === 'server' || this.journal.surprises.push(describeExit(label, exit)),
    });
    this.#parts.set(label, part);
  }

  #part(label: string): Part {
    const part = this.#parts.get(label);
    if (!part) throw new RangeError(`The stack has no part called ${label}`);
    return part;
  }

  /** Records the running processes, so that if this one is killed, `agora up` on the same AGORA_HOME can clean up. */
  #recordState(): void {
    const parts = [...this.#parts.values()].map(({ program, identity }) => ({
      ...pick(program, ['name', 'label', 'stop']),
      identity,
    }));
    writeState(this.#home, { ...EMPTY_STATE, parts });
  }
}
