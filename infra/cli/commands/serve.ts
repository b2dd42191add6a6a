import { Argument, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '#contracts';
import type { Service, ServiceConfig } from '#kit';
import { findWorkDir } from '../../stack/settings.ts';

/** A loader for each service, so that a process imports only the one that it runs. */
export const SERVICES: Record<ServiceName, () => Promise<Service<ServiceConfig>>> = {
  gateway: async () => (await import('../../../services/gateway/admin.ts')).gateway,
  'game-engine': async () => (await import('../../../services/game-engine/admin.ts')).gameEngine,
  'agent-runner': async () => (await import('../../../services/agent-runner/admin.ts')).agentRunner,
  history: async () => (await import('../../../services/history/admin.ts')).history,
  analyst: async () => (await import('../../../services/analyst/admin.ts')).analyst,
  'squad-coordinator': async () =>
    (await import('../../../services/squad-coordinator/admin.ts')).squadCoordinator,
  playground: async () => (await import('../../../services/playground/admin.ts')).playground,
  'a2a-gateway': async () => (await import('../../../services/a2a-gateway/admin.ts')).a2aGateway,
};

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run one service, set up by its environment variables')
    .addArgument(new Argument('<service>', 'the service to run').choices(SERVICE_NAMES))
    .action(async (service: ServiceName) => {
      process.chdir(findWorkDir(process.env));
      const { runService } = await import('#kit');
      await runService(await SERVICES[service]());
    });
}
