import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '#harness/otlp-receiver';
import { createLogger } from './logger.ts';
import { openTracer } from './tracing.ts';

const open = (env: NodeJS.ProcessEnv) => openTracer('history', 'here', env, createLogger('test', 'silent'));
const endpoint = 'http://127.0.0.1:4318';

test.each([
  {},
  { OTEL_EXPORTER_OTLP_ENDPOINT: '', OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: '' },
  { OTEL_EXPORTER_OTLP_ENDPOINT: 'localhost:4317' },
  { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_SDK_DISABLED: 'TRUE' },
  { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_TRACES_EXPORTER: 'none' },
])('there is no tracer with %j', async (env) => {
  expect(await open(env)).toBeNull();
});

test("a collector that never answers does not hold up the end, and an error's text stays out", async () => {
  const receiver = await startReceiver({ isStalled: true });
  onTestFinished(receiver.stop);
  const tracer = (await open({ OTEL_EXPORTER_OTLP_ENDPOINT: `${receiver.url}/` }))!;
  const failing = tracer.span('work', {}, () => Promise.reject(new TypeError('a private reply')));
  await expect(failing).rejects.toThrow('a private reply');
  await tracer.close();
  await expect.poll(receiver.paths).toContain('history: work');
  expect(receiver.bodies[0]).toContain('TypeError');
  expect(receiver.bodies[0]).not.toContain('private');
});
