import { Argument, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '#contracts';
import { findWorkDir } from '../../local/settings.ts';

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run one service, set up by its environment variables')
    .addArgument(new Argument('<service>', 'the service to run').choices(SERVICE_NAMES))
    .action(async (service: ServiceName) => {
      process.chdir(findWorkDir(process.env));
      await import(`../../../services/${service}/main.ts`);
    });
}
