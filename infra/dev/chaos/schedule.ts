/** What goes wrong, and when: a pure function of the seed. */
import { union, uniqBy } from 'es-toolkit';
import { SERVICE_NAMES, type ServiceName } from '#contracts';
import type { ServerName } from '../../stack/servers/server.ts';
import { type Replica, SERVICES } from '../../stack/services.ts';
import { Random } from './random.ts';

export const SERVER_NAMES = ['nats', 'postgres', 'mongodb'] as const satisfies ServerName[];
const PROCESS_FAULTS = ['kill', 'freeze', 'restart'] as const;
const NETWORK_FAULTS = ['cut', 'delay', 'stall'] as const;

export const REPLICAS: readonly Replica[] = SERVICE_NAMES.flatMap((name) =>
  [1, 2].map((number) => ({ name, label: `${name}-${number}` })),
);

/** The range of a long fault's duration. It outlasts a squad agent's lease (9 s) and a client's NATS timeout (10 s). */
export const LONG_MS = [11_000, 13_000] as const;
const SHORT_MS = [500, 4000] as const;
/** The range of time between faults' starts. It is shorter on average than a fault, so that faults overlap. */
const GAP_MS = [800, 2600] as const;
const LATENCY_MS = [20, 150] as const;
const LONG_ONE_IN = 3;
const FLAP_MS = [10, 700] as const;
const FLAP_GAP_MS = [100, 1200] as const;
/** How long a stall before a cut lasts. Requests queue up in the proxy, so that the cut breaks them all at once. */
const FLAP_STALL_MS = 150;
/** These services hold leases and paid answers, so they get the faults beyond the basic set. */
const EXTRA_TARGETS = ['agent-runner', 'agent-runner', 'game-engine', 'squad-coordinator'] as const;

export interface ProcessFault {
  kind: (typeof PROCESS_FAULTS)[number];
  /** A replica's label, or a server's name. */
  part: string;
}

export interface NetworkFault {
  kind: (typeof NETWORK_FAULTS)[number];
  server: ServerName;
  /** The replica whose connections to the server get the fault, or null for all replicas. */
  client: string | null;
  /** The latency that a `delay` fault adds in each direction. */
  latencyMs: number;
}

export type Fault = (ProcessFault | NetworkFault) & { atMs: number; forMs: number };

export function scheduleOf(seed: number, count: number): Fault[] {
  const random = new Random(seed, 'faults');
  const basic = random.shuffled(basicFaultsOf(seed, random));
  // One fault of each kind goes first, so that even a short run has every kind.
  const oneOfEachKind = uniqBy(basic, ({ kind }) => kind);
  const chosen = union(oneOfEachKind, basic).slice(0, count);
  while (chosen.length < count) chosen.push(extraFault(random));
  let atMs = 0;
  return random.shuffled(chosen).map((fault) => {
    atMs += random.between(...GAP_MS);
    const isLong = fault.kind !== 'restart' && random.oneIn(LONG_ONE_IN);
    return { ...fault, atMs, forMs: isLong ? random.between(...LONG_MS) : random.between(...SHORT_MS) };
  });
}

/** Very short cuts of all connections to one server, which is reachable again by the time a client checks. */
export function flapsOf(seed: number, count: number, server: ServerName): Fault[] {
  const random = new Random(seed, 'flaps');
  const wire = { server, client: null, latencyMs: 0 };
  const faults: Fault[] = [];
  for (let atMs = 0; faults.length < count; ) {
    atMs += random.between(...FLAP_GAP_MS);
    if (random.oneIn(2)) faults.push({ ...wire, kind: 'stall', atMs, forMs: FLAP_STALL_MS });
    atMs += FLAP_STALL_MS - 1;
    const forMs = random.between(...FLAP_MS);
    faults.push({ ...wire, kind: 'cut', atMs, forMs });
    atMs += forMs;
  }
  return faults.slice(0, count);
}

export function describeFault(fault: Fault): string {
  const span = `for ${(fault.forMs / 1000).toFixed(1)} s`;
  if ('part' in fault) return `${fault.kind} ${fault.part} ${span}`;
  const by = fault.kind === 'delay' ? ` by ${fault.latencyMs} ms` : '';
  return `${fault.kind} ${fault.client ?? 'all'} → ${fault.server}${by} ${span}`;
}

/**
 * The basic set of faults: one for each service and server, and each network fault on each server. Over three
 * consecutive seeds, every service and server gets every kind of process fault.
 */
function basicFaultsOf(seed: number, random: Random): (ProcessFault | NetworkFault)[] {
  const parts = [...SERVICE_NAMES.map((name) => replicaOf([name], random)), ...SERVER_NAMES];
  return [
    ...PROCESS_FAULTS.flatMap((kind, offset) =>
      parts
        .filter((_, place) => (seed + place) % PROCESS_FAULTS.length === offset)
        .map((part) => ({ kind, part })),
    ),
    ...NETWORK_FAULTS.flatMap((kind) =>
      SERVER_NAMES.map((server) => {
        const clients = SERVICE_NAMES.filter((name) => SERVICES[name].needs.includes(server));
        const client = random.oneIn(2) ? null : replicaOf(clients, random);
        return { kind, server, client, latencyMs: random.between(...LATENCY_MS) };
      }),
    ),
  ];
}

function extraFault(random: Random): ProcessFault | NetworkFault {
  const label = replicaOf(EXTRA_TARGETS, random);
  if (!random.oneIn(3)) return { kind: random.pick(PROCESS_FAULTS), part: label };
  const latencyMs = random.between(...LATENCY_MS);
  return { kind: random.pick(NETWORK_FAULTS), server: 'nats', client: label, latencyMs };
}

function replicaOf(services: readonly ServiceName[], random: Random): string {
  const service = random.pick(services);
  return random.pick(REPLICAS.filter(({ name }) => name === service)).label;
}
