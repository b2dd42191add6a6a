import type { Command } from 'commander';
import { down } from '../../local/down.ts';
import { readSettings } from '../../local/settings.ts';
import { jsonText } from '../terminal/text.ts';

export function registerDown(program: Command): void {
  program
    .command('down')
    .description('stop what `agora up` started, keeping the data')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: true }) => {
      const { home } = readSettings(process.env);
      const stopped = await down(home);
      if (json) console.log(jsonText({ stopped }));
      else console.log(stopped ? 'Agora has stopped.' : `Agora is not running on ${home}.`);
    });
}
