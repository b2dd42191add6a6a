import { Argument, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '#contracts';

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run one service, set up by its environment variables')
    .addArgument(new Argument('<service>', 'the service to run').choices(SERVICE_NAMES))
    .action(async (service: ServiceName) => {
      // Under `npm run`, relative paths should still mean what they did where the command was typed.
      if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
      await import(`../../../services/${service}/main.ts`);
    });
}
