import { SERVICE_NAMES } from '#contracts';
import { UsageError } from './errors.ts';
import { SERVERS } from './servers/index.ts';
import type { Server } from './servers/server.ts';
import { type Replica, SERVICES } from './services.ts';

export interface PlanOptions {
  runners: number;
  without: readonly string[];
}

export interface Plan {
  servers: Server[];
  replicas: Replica[];
}

/** Leaves out the services whose server is excluded, and the required servers that no remaining service needs. */
export function planStack({ runners, without }: PlanOptions): Plan {
  const choices: string[] = [...SERVICE_NAMES, ...SERVERS.map(({ name }) => name)].filter(
    (name) => name !== 'nats',
  );
  const unknown = without.find((name) => !choices.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`Cannot run without "${unknown}". --without takes: ${choices.join(', ')}.`);
  }

  // `--without history` also excludes Postgres, so that nobody must install it just for the a2a-gateway.
  const absent = without.includes('history') ? [...without, 'postgres'] : without;
  const wanted = (name: string): boolean => !absent.includes(name);
  const replicas = SERVICE_NAMES.filter((name) => wanted(name) && SERVICES[name].needs.every(wanted)).flatMap(
    (name) => {
      const count = name === 'agent-runner' ? runners : 1;
      return Array.from({ length: count }, (_, index) => ({
        name,
        label: count > 1 ? `${name}-${index + 1}` : name,
      }));
    },
  );
  const needed = new Set(['nats', ...replicas.flatMap(({ name }) => SERVICES[name].needs)]);
  const servers = SERVERS.filter(({ name, optional }) => wanted(name) && (optional || needed.has(name)));
  return { servers, replicas };
}

export function hasGateway(plan: Plan): boolean {
  return plan.replicas.some(({ name }) => name === 'gateway');
}
