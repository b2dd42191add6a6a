import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '../../kit/package-root.ts';
import { serverEnv } from '../environment.ts';
import type { LogLine } from '../logs/log-line.ts';
import { LOOPBACK } from '../ports.ts';
import { loadOrCreateAccess } from './access.ts';
import { PROBE_TIMEOUT_MS, type PreparedServer, programBase, type Server, versionRule } from './server.ts';

const OLDEST_VERSION = '2.10.23';

export const NATS_CONFIG = join(packageRoot, 'infra/deploy/nats/nats.conf');

export const nats: Server = {
  name: 'nats',
  title: 'NATS',
  urlVariable: 'NATS_URL',
  executable: 'nats-server',

  requirement: () => ({
    ...versionRule(OLDEST_VERSION),
    installName: 'nats',
    condaSpec: `nats-server>=${OLDEST_VERSION}`,
    debianPackage: 'nats-server',
  }),

  async prepare(binary, folder, settings): Promise<PreparedServer> {
    if (Number(settings.env.AGORA_STREAM_REPLICAS) > 1) {
      throw new Error(
        "AGORA_STREAM_REPLICAS is above 1, but Agora's own NATS is a single server. Unset it, or set NATS_URL to a cluster (docs/guides/run-a-nats-cluster.md).",
      );
    }
    const { port, passwords } = await loadOrCreateAccess(folder, ['agora', 'outside'], settings.port);
    return {
      url: nats.urlOf({ port, passwords }),
      publicUrl: `nats://outside:${passwords.outside}@${LOOPBACK}:${port}`,
      program: {
        ...programBase(nats, binary, 'SIGINT'),
        args: ['-c', NATS_CONFIG, '-a', LOOPBACK, '-p', String(port), '-sd', join(folder, 'data')],
        cwd: folder,
        env: {
          ...serverEnv(settings.env),
          AGORA_NATS_SERVICE_PASSWORD: passwords.agora,
          AGORA_NATS_OUTSIDE_PASSWORD: passwords.outside,
        },
        probe: () => awaitGreeting(port),
        parseLine,
      },
    };
  },

  urlOf: ({ port, passwords }) => `nats://agora:${passwords.agora}@${LOOPBACK}:${port}`,

  // For the user's own NATS, the URL holds the services' login, so remove the login before showing the URL.
  addresses: (url, publicUrl) => ({ natsUrl: publicUrl ?? url?.replace(/[^/,]*@/g, '') ?? null }),
};

/** Waits for the greeting that NATS sends a new client, which comes only after JetStream has recovered its streams. */
async function awaitGreeting(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'data', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  } finally {
    socket.destroy();
  }
}

function parseLine(line: string): LogLine {
  const [, tag, text = line] = /^\[\d+\] \S+ \S+ \[(\w{3})\] (.*)$/.exec(line) ?? [];
  // NATS warns about plaintext passwords, but Agora's are random and are passed in the environment.
  if (tag === 'INF' || text.startsWith('Plaintext passwords')) return { level: 'info', text };
  return { level: tag === 'WRN' ? 'warn' : 'error', text };
}
