import { untilReady } from '../../cli/demo/private-stack.ts';
import { serverFolder } from '../../stack/home.ts';
import { type Child, launch } from '../../stack/process/child.ts';
import type { Program } from '../../stack/process/program.ts';
import { provideBinary } from '../../stack/servers/locate.ts';
import type { Binary, Server } from '../../stack/servers/server.ts';
import { readSettings } from '../../stack/settings.ts';
import { EMPTY_STATE, writeState } from '../../stack/state.ts';

export interface TestServer {
  url: string;
  publicUrl?: string;
  kill(): Promise<void>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Finds or installs the server as `agora up` would, with the developer's own AGORA_TOOLS and proxies. */
export function provideForTests(server: Server, home: string): Promise<Binary> {
  const options = { settings: readSettings(process.env), onProgress: console.error };
  return provideBinary(server, serverFolder(home, server.name), options);
}

/** Resolves once the program is ready. It is recorded in `home`, so that the end of the run stops it. */
export async function startProgram(
  program: Program,
  home: string,
  onLine?: (line: string) => void,
): Promise<Child> {
  const child = launch(program, onLine);
  const { name, label, stop } = program;
  writeState(home, { ...EMPTY_STATE, parts: [{ name, label, stop, identity: child.identity }] });
  await untilReady(label, child);
  return child;
}

/** Runs a server as `agora up` would, except that nothing restarts it. */
export async function startLocalServer(server: Server, home: string): Promise<TestServer> {
  const binary = await provideForTests(server, home);
  const folder = serverFolder(home, server.name);
  const { program, url, publicUrl } = await server.prepare(binary, folder, readSettings(process.env));

  let child = await startProgram(program, home);
  return {
    url,
    publicUrl,
    kill: () => child.kill(),
    stop: () => child.stop(),
    async restart(): Promise<void> {
      await child.stop();
      child = await startProgram(program, home);
    },
  };
}
