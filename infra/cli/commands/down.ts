import type { Command } from 'commander';
import { down } from '../../local/down.ts';
import { readSettings } from '../../local/settings.ts';

export function registerDown(program: Command): void {
  program
    .command('down')
    .description('stop what `agora up` started, keeping the data')
    .action(async () => {
      const { home } = readSettings(process.env);
      console.log((await down(home)) ? 'Agora has stopped.' : `Agora is not running on ${home}.`);
    });
}
