/** The built services, two of each, on their three servers. Every connection to a server crosses a proxy of its own. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, pause } from '#kit';
import { PRESETS, PrivateStack, privateSettings } from '../../cli/demo/private-stack.ts';
import { KEY_VARIABLE } from '../../cli/demo/scripted-roles.ts';
import { openHome } from '../../stack/home.ts';
import { SILENT } from '../../stack/logs/terminal.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import type { Program } from '../../stack/process/program.ts';
import type { SupervisedOptions } from '../../stack/process/supervised.ts';
import { checkReady } from '../../stack/readiness.ts';
import { SERVERS } from '../../stack/servers/index.ts';
import type { ServerName } from '../../stack/servers/server.ts';
import { CLI_ENTRY } from '../../stack/services.ts';
import { startStack } from '../../stack/start.ts';
import { Supervisor } from '../../stack/supervisor.ts';
import { Journal } from './journal.ts';
import { endLeftovers, newStrayCommand } from './leftovers.ts';
import { ChaosPart } from './part.ts';
import { TcpProxy } from './proxy.ts';
import { type Fault, REPLICAS } from './schedule.ts';

const DRAIN_MS = 3000;
const GATEWAYS = REPLICAS.flatMap(({ name, label }) => (name === 'gateway' ? label : []));
const PLAN = { servers: SERVERS.map((server) => ({ ...server, optional: false })), replicas: [...REPLICAS] };

export class ChaosStack extends Supervisor {
  readonly gatewayUrls: string[] = [];
  readonly strayCommand = newStrayCommand();
  readonly journal = new Journal();
  readonly #home: string;
  readonly #parts = new Map<string, ChaosPart>();
  readonly #wires: { server: ServerName; client: string; proxy: TcpProxy }[] = [];
  readonly #urls = new Map<ServerName, string>();
  #entry = CLI_ENTRY;

  constructor(home: string) {
    super(home, SILENT);
    this.#home = home;
  }

  /** Starts the servers and services. `entry` is the `agora` command to run, and `agents` what agora.yaml holds. */
  async start(
    entry: string,
    agents: object,
    say: (line: string) => void,
    signal: AbortSignal,
  ): Promise<void> {
    this.#entry = entry;
    openHome(this.#home);
    writeFileSync(join(this.#home, 'agora.yaml'), JSON.stringify(agents));
    const settings = await privateSettings(this.#home, { AGORA_DRAIN_MS: String(DRAIN_MS) });
    await new PrivateStack(settings, PRESETS.everything).install(say);
    await startStack({ plan: PLAN, settings, supervisor: this, terminal: SILENT, signal });
  }

  /** Runs a program as `agora up` would, but from the build under test, and with a proxy before each of its servers. */
  override async run(program: Program): Promise<void> {
    const { name, label } = program;
    const env = { ...program.env };
    let { probe } = program;
    for (const server of SERVERS) {
      const url = env[server.urlVariable];
      if (url) env[server.urlVariable] = await this.#wire(server.name, url, label);
    }
    // A runner's dummy key is its label, by which the model knows who calls.
    if (name === 'agent-runner') env[KEY_VARIABLE] = label;
    if (name === 'gateway') {
      env.AGORA_PORT = String(await pickPort());
      const url = `http://${LOOPBACK}:${env.AGORA_PORT}`;
      this.gatewayUrls[GATEWAYS.indexOf(label)] = url;
      probe = () => checkReady(url);
    }
    const args = program.args.map((word) => (word === CLI_ENTRY ? this.#entry : word));
    await super.run({ ...program, args, env, probe });
  }

  /** The server's direct URL, which bypasses the proxies. */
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
      const part = this.#parts.get(fault.part);
      if (!part) throw new RangeError(`The stack has no part called ${fault.part}`);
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

  /** Stops the stack as `agora down` would, and records in the journal any process that this did not end. */
  override async stop(): Promise<void> {
    await super.stop();
    for (const { proxy } of this.#wires) proxy.close();
    const known = [...this.#parts.values()].flatMap(({ processes }) => [...processes.values()]);
    this.journal.leftovers.push(...(await endLeftovers(known, this.strayCommand)));
  }

  protected override createPart(program: Program, options: SupervisedOptions): ChaosPart {
    const part = new ChaosPart(program, options, this.journal);
    this.#parts.set(program.label, part);
    return part;
  }

  /**
   * Starts a proxy from one client to a server, and returns the URL through it. MongoDB's URL asks for a direct
   * connection, so its driver does not go around the proxy.
   */
  async #wire(server: ServerName, directUrl: string, client: string): Promise<string> {
    this.#urls.set(server, directUrl);
    const url = new URL(directUrl);
    const proxy = new TcpProxy(Number(url.port));
    this.#wires.push({ server, client, proxy });
    url.port = String(await pickPort());
    await proxy.listen(Number(url.port));
    return url.href;
  }
}
