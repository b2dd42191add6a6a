/** Finds the stores for a backup or restore: at their URL variables, or else by starting the servers in AGORA_HOME. */
import { serverFolder } from '../home.ts';
import type { Terminal } from '../logs/terminal.ts';
import { SERVERS } from '../servers/index.ts';
import { provideBinary } from '../servers/locate.ts';
import type { Server } from '../servers/server.ts';
import type { Settings } from '../settings.ts';
import { clearState } from '../state.ts';
import { Supervisor } from '../supervisor.ts';
import type { Urls } from './stores.ts';

export interface BackupContext {
  settings: Settings;
  terminal: Terminal;
  signal: AbortSignal;
}

export function givenUrls({ env }: Settings): Urls {
  return Object.fromEntries(
    SERVERS.flatMap(({ name, urlVariable }) => (env[urlVariable] ? [[name, env[urlVariable]]] : [])),
  );
}

/** Runs these servers, without services, on the data in `root`. The caller must hold the home's lock. */
export async function withServers<Value>(
  servers: readonly Server[],
  root: string,
  { settings, terminal, signal }: BackupContext,
  use: (urls: Urls) => Promise<Value>,
): Promise<Value> {
  if (servers.length === 0) return use({});
  const supervisor = new Supervisor(settings.home, terminal);
  const start = async (server: Server): Promise<[string, string]> => {
    const folder = serverFolder(root, server.name);
    const binary = await provideBinary(server, folder, { settings, signal, onProgress: terminal.say });
    const { program, url } = await server.prepare(binary, folder, settings);
    await supervisor.run(program);
    return [server.name, url];
  };
  const starts = servers.map(start);
  try {
    return await use(Object.fromEntries(await Promise.all(starts)));
  } finally {
    await Promise.allSettled([supervisor.stop(), ...starts]);
    clearState(settings.home);
  }
}
