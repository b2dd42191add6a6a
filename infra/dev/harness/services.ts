import { onTestFinished, vi } from 'vitest';
import { type RunningService, type Service, type ServiceConfig, startService } from '#kit';

/** Runs a service in this process until the test ends. Resolves once it is on the bus. */
export async function runForTest<Config extends ServiceConfig>(
  service: Service<Config>,
  env: NodeJS.ProcessEnv,
): Promise<RunningService> {
  const running = await startService(service, { AGORA_LOG_LEVEL: 'silent', ...env });
  onTestFinished(() => running.stop());
  await vi.waitUntil(async () => !(await running.check())?.includes('NATS'), {
    timeout: 30_000,
    interval: 10,
  });
  return running;
}
