import type { Command } from 'commander';
import { down, readWaitingFor } from '../../stack/down.ts';
import { readSettings } from '../../stack/settings.ts';
import { reportWaiting } from '../../stack/waiting.ts';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { commandText } from '../terminal/command-text.ts';
import { jsonText } from '../terminal/text.ts';

interface Options {
  force?: true;
  json?: true;
}

export function registerDown(program: Command): void {
  program
    .command('down')
    .description('finish the calls under way, and stop what `agora up` started; the data stays')
    .option('--force', 'cut the calls under way short; they are made, and paid for, again')
    .option('--json', 'print JSON, and the calls that it waits for on stderr')
    .action(stop);
}

async function stop({ force, json }: Options): Promise<void> {
  const { home } = readSettings(process.env);
  const forceHint = `\`${commandText('down --force')}\` cuts the calls short.`;
  // The stack has already been told to stop, so Ctrl+C only ends this command's wait.
  process.once('SIGINT', () => {
    if (json) console.log(jsonText({ stopped: false, stopping: true }));
    console.error(`\nAgora goes on stopping by itself. ${forceHint}`);
    process.exit(EXIT_INTERRUPTED);
  });
  const endReports = reportWaiting(
    () => (force ? [] : readWaitingFor(home)),
    json ? console.error : console.log,
    forceHint,
  );
  const stopped = await down(home, { force }).finally(endReports);
  if (json) console.log(jsonText({ stopped }));
  else console.log(stopped ? 'Agora has stopped.' : `Agora is not running on ${home}.`);
}
