/** The script of `npm run test:models`. */
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { install, isInstalled } from '../../../stack/bootstrap/install.js';
import { testOffline } from '../../../stack/bootstrap/offline.js';
import { LLAMA_CPP, OLLAMA } from './packages.js';

/** Installs llama.cpp and Ollama into AGORA_TOOLS. A copy on PATH is never used: the tests need these versions. */
async function installModelServers(options) {
  const installer = await import('../../../../dist/infra/stack/install/install.js');
  for (const server of [LLAMA_CPP, OLLAMA]) {
    const verify = async (bin) => ({
      path: await realpath(join(bin, server.executable)),
      version: server.version,
    });
    await installer.install({ ...options, server, requirement: server, verify });
  }
}

if (!isInstalled()) await install();
await testOffline({
  project: 'models',
  without: [],
  installMore: installModelServers,
  otherwise: "The model servers listen on loopback and get a temporary home, and Ollama's cloud is off.",
});
