import { expect, onTestFinished, test } from 'vitest';
import { createInOllama, startOllama } from '#harness/models/servers';
import { MISSION_CALLS } from '#harness/models/tiny-model';
import { createSandbox } from '#harness/sandbox';

test("init offers a real Ollama's chat model, which then plays, and leaves out its embedding model", async () => {
  const ollama = await startOllama({ toolCalls: MISSION_CALLS });
  onTestFinished(ollama.stop);
  await createInOllama(ollama.url, 'vectors', { isEmbedding: true });
  const sandbox = await createSandbox({ env: { OLLAMA_HOST: `"0.0.0.0:${new URL(ollama.url).port}"` } });
  onTestFinished(sandbox.dispose);

  const { found } = JSON.parse((await sandbox.agora('init', '--json')).stdout);
  expect(found.ollama).toEqual({
    url: ollama.url,
    models: [{ id: 'tiny', model: 'tiny:latest', callsTools: true, isCloud: false }],
  });
  const tried = await sandbox.agora('doctor', '--try', 'tiny');
  expect(tried, tried.stdout).toMatchObject({ exitCode: 0 });
});
