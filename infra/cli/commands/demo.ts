import { Argument, type Command } from 'commander';
import type { DemoOptions } from '../demo/squad.ts';
import { stopRequest } from '../terminal/stop-request.ts';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('watch a squad survive a killed runner, with a scripted model: no key, no network')
    .addArgument(new Argument('<name>', 'the demo to play').choices(['squad']))
    .option('--fast', 'leave out the pauses that let a person follow')
    .option('--keep', 'leave its stack up afterwards, until Ctrl+C')
    .action(async (_name: string, options: DemoOptions) => {
      const { playSquadDemo } = await import('../demo/squad.ts');
      await playSquadDemo(options, stopRequest());
    });
}
