import { afterAll, expect, onTestFinished, test } from 'vitest';
import { type MetricFamily, type Queue, REPORT_CHANNEL, STATUS_POLL_CHANNEL } from '#contracts';
import { startReceiver } from '#harness/otlp-receiver';
import { Channel, childController } from '#kit';
import { callTool } from '../../../../infra/cli/demo/scripted-model.ts';
import { KEY } from '../../testing/agents.ts';
import { SquadHarness } from '../testing/harness.ts';
import { inOrder } from '../testing/scripts.ts';

const receiver = await startReceiver();
afterAll(receiver.stop);

const harness = new SquadHarness({
  env: { SESAME: KEY, OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url },
  configure: (url) => ({
    agents: {
      local: {
        kind: 'api',
        provider: 'openai-compatible',
        base_url: `${url}/v1`,
        model: 'scripted',
        api_key_env: 'SESAME',
      },
    },
    role: { agent: 'local' },
  }),
});

test("a squad's turn is one trace, and its wait and its spend are reported", async () => {
  const listening = childController();
  onTestFinished(() => listening.abort());
  const heard = { queues: [] as Queue[], metrics: [] as MetricFamily[] };
  void new Channel(harness.bus, REPORT_CHANNEL).listen(
    'test',
    listening.signal,
    ({ replica, queues, metrics }) => {
      if (replica.runner) heard.metrics = metrics;
      else heard.queues = queues;
    },
  );
  const census = () => {
    new Channel(harness.bus, STATUS_POLL_CHANNEL).publish('test', { round: 1, withMetrics: true });
    return heard;
  };

  await harness.stopRunner();
  const mission = await harness.start(
    inOrder(callTool('listTasks'), callTool('askUser', { question: 'A private question?' })),
  );
  await expect.poll(() => census().queues).toMatchObject([{ kind: 'turns', name: 'director', depth: 1 }]);
  await harness.startRunner();
  const { spentUsd } = await mission.atRest();
  expect(spentUsd).toBeGreaterThan(0);
  await expect
    .poll(() => census().metrics.find(({ name }) => name === 'agora_spend_usd_total')?.values)
    .toEqual([{ labels: { work: 'squad', agent: 'director' }, value: expect.closeTo(spentUsd, 8) }]);

  await harness.stopRunner();
  await harness.stopCoordinator();
  const turn = 'squad-coordinator: grant turn > agent-runner: take turn';
  await expect
    .poll(receiver.paths)
    .toEqual(
      expect.arrayContaining([
        `${turn} > squad-coordinator: begin-step`,
        `${turn} > agent-runner: model call`,
        `${turn} > agent-runner: tool listTasks > squad-coordinator: call-tool`,
        `${turn} > squad-coordinator: end-turn`,
      ]),
    );
  expect(receiver.bodies.join()).not.toMatch(new RegExp(`private question|script says|${KEY}`));
});
