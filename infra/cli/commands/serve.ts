import { Argument, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '#contracts';
import { findWorkDir } from '../../stack/settings.ts';

const SERVICES: Record<ServiceName, () => Promise<unknown>> = {
  gateway: () => import('../../../services/gateway/main.ts'),
  'game-engine': () => import('../../../services/game-engine/main.ts'),
  'agent-runner': () => import('../../../services/agent-runner/main.ts'),
  history: () => import('../../../services/history/main.ts'),
  analyst: () => import('../../../services/analyst/main.ts'),
  'squad-coordinator': () => import('../../../services/squad-coordinator/main.ts'),
  playground: () => import('../../../services/playground/main.ts'),
  'a2a-gateway': () => import('../../../services/a2a-gateway/main.ts'),
};

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run one service, set up by its environment variables')
    .addArgument(new Argument('<service>', 'the service to run').choices(SERVICE_NAMES))
    .action(async (service: ServiceName) => {
      process.chdir(findWorkDir(process.env));
      await SERVICES[service]();
    });
}
