import { serverFolder } from '../local/home.ts';
import { type Child, describeExit, launch } from '../local/process/child.ts';
import { provideBinary } from '../local/servers/locate.ts';
import type { Binary, Server } from '../local/servers/server.ts';
import { readSettings } from '../local/settings.ts';
import { EMPTY_STATE, writeState } from '../local/state.ts';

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

/** Runs a server as `agora up` would, except that nothing restarts it. */
export async function startLocalServer(server: Server, home: string): Promise<TestServer> {
  const binary = await provideForTests(server, home);
  const folder = serverFolder(home, server.name);
  const { program, url, publicUrl } = await server.prepare(binary, folder, readSettings(process.env));

  async function start(): Promise<Child> {
    const started = launch(program);
    const { name, label, stop } = program;
    writeState(home, { ...EMPTY_STATE, parts: [{ name, label, stop, identity: started.identity }] });
    if (!(await started.becomesReady())) throw new Error(describeExit(label, await started.exited));
    return started;
  }

  let child = await start();
  return {
    url,
    publicUrl,
    kill: () => child.kill(),
    stop: () => child.stop(),
    async restart(): Promise<void> {
      await child.stop();
      child = await start();
    },
  };
}
