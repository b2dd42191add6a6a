import { expect, onTestFinished, test } from 'vitest';
import { type Answer, startModelApi } from '#harness/model-api';
import { createSandbox } from '#harness/sandbox';
import { callTool, startScriptedModel } from '../demo/scripted-model.ts';

async function tryRoles(ANTHROPIC_BASE_URL: string): Promise<string> {
  const squad = { default: { model: 'sonnet', env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: 'dummy' } } };
  const box = await createSandbox({ agents: JSON.stringify({ squad }) });
  onTestFinished(box.dispose);
  return (await box.agora('doctor', '--try')).stdout;
}

test('a role on the SDK is taken through a tool call and its result', async () => {
  const model = await startScriptedModel(({ results }) =>
    results.length > 0 ? { text: 'Done' } : callTool('listTasks'),
  );
  onTestFinished(model.stop);
  expect(await tryRoles(model.url)).toMatch(
    /^ok +Role director +sonnet called listTasks and took its result; .*\$0\.\d+$/,
  );
  expect(model.calls).toHaveLength(2);
});

test("a role on the SDK is held to a local server's context", async () => {
  const props = { default_generation_settings: { n_ctx: 128 } };
  const server = await startModelApi((): Answer => ({ text: 'Done' }), { '/props': props });
  onTestFinished(server.stop);
  expect(await tryRoles(server.url)).toMatch(/^fail +Role director .*did not fit.*--ctx-size/);
});
