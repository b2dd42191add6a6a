import { messageOf } from './errors.ts';
import { serverFolder } from './home.ts';
import type { Terminal } from './logs/terminal.ts';
import { hasGateway, type Plan } from './plan.ts';
import { provideBinary } from './servers/locate.ts';
import type { Server } from './servers/server.ts';
import { type Replica, SERVICES, serviceProgram } from './services.ts';
import type { Settings } from './settings.ts';
import type { Supervisor } from './supervisor.ts';

export interface Startup {
  plan: Plan;
  settings: Settings;
  supervisor: Supervisor;
  terminal: Terminal;
  signal: AbortSignal;
}

/** Starts a server, and resolves with its URL when it is ready. */
type StartServer = () => Promise<string>;

/**
 * Starts the servers, and each service once its servers are ready. If anything but an optional server fails to start,
 * all are stopped.
 */
export async function startStack(startup: Startup): Promise<void> {
  const { plan, settings, supervisor, terminal, signal } = startup;
  /** The optional servers that could not be installed or started. */
  const missing = new Set<string>();
  /** For each server, a promise of its URL variable (such as NATS_URL) that resolves when the server is ready. */
  const serverUrls = new Map<string, Promise<NodeJS.ProcessEnv | null>>();

  function skipIfOptional(server: Server, error: unknown): null {
    if (!server.optional || signal.aborted || supervisor.stopping) throw error;
    missing.add(server.name);
    supervisor.publish(server.addresses(null));
    terminal.warn(`going on without ${server.title}. ${messageOf(error)}`);
    return null;
  }

  async function startService(replica: Replica): Promise<void> {
    const { needs, awaits = [] } = SERVICES[replica.name];
    const urls = await Promise.all(needs.map((server) => serverUrls.get(server)));
    await Promise.all(awaits.map((server) => serverUrls.get(server)));
    const possible = plan.replicas.filter(({ name }) => !SERVICES[name].needs.some((it) => missing.has(it)));
    if (!possible.includes(replica)) return;
    const started = new Set(possible.map(({ name }) => name));
    const stackEnv = Object.assign({ AGORA_SERVICES: [...started].join(',') }, ...urls);
    await supervisor.run(await serviceProgram(replica, settings, stackEnv));
  }

  if (hasGateway(plan)) supervisor.publish({ url: settings.url });
  // Install every server before starting any, so that a stack never answers while an install is under way.
  const starters = new Map<Server, StartServer>();
  for (const server of plan.servers) {
    const start = await obtainServer(server, startup).catch((error) => skipIfOptional(server, error));
    if (start) starters.set(server, start);
  }
  for (const [server, start] of starters) {
    const variable = start().then((url) => ({ [server.urlVariable]: url }));
    serverUrls.set(
      server.name,
      variable.catch((error) => skipIfOptional(server, error)),
    );
  }

  const starts = [...serverUrls.values(), ...plan.replicas.map(startService)];
  try {
    await Promise.all(starts);
  } catch (error) {
    await Promise.allSettled([supervisor.stop(), ...starts]);
    throw error;
  }
}

/** Finds or installs the server, and returns the function that starts it. */
async function obtainServer(server: Server, startup: Startup): Promise<StartServer> {
  const { settings, supervisor, terminal, signal } = startup;
  const givenUrl = settings.env[server.urlVariable];
  if (givenUrl) {
    terminal.say(`Using the ${server.title} at ${server.urlVariable}`);
    supervisor.publish(server.addresses(givenUrl));
    return async () => {
      await server.checkGiven?.(givenUrl);
      return givenUrl;
    };
  }

  const folder = serverFolder(settings.home, server.name);
  const binary = await provideBinary(server, folder, { settings, signal, onProgress: terminal.say });
  terminal.say(`Using ${server.title} ${binary.version} (${binary.path})`);
  return async () => {
    const { program, url, publicUrl } = await server.prepare(binary, folder, settings);
    supervisor.publish(server.addresses(url, publicUrl));
    await supervisor.run(program);
    return url;
  };
}
