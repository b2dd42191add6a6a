import { type Command, Option } from 'commander';
import { backupContext, titlesOf } from '../backup/context.ts';
import { jsonText } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';

interface Options {
  replace?: true;
  check?: true;
  json?: true;
}

const HELP = `
It fills the servers at NATS_URL, DATABASE_URL and MONGODB_URL, or else those of AGORA_HOME.
Stop the stack first. The whole archive is checked before anything changes.`;

export function registerRestore(program: Command): void {
  program
    .command('restore')
    .description('bring back what `agora backup` wrote')
    .argument('<file>', 'the archive')
    .option('--replace', 'keep a copy of the existing data, and restore in its place')
    .addOption(new Option('--check', 'only check the archive').conflicts('replace'))
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(async (name: string, { replace, check, json }: Options) => {
      const { restore, verify } = await import('../../stack/backup/restore.ts');
      const file = typedPath(name);
      const report = check
        ? { ...(await verify(file)), replaced: [] }
        : await restore({ file, replace: replace ?? false }, backupContext());
      if (json) return console.log(jsonText(report));
      const contents = `${titlesOf(report.stores)} as of ${report.created_at}`;
      console.log(check ? `${file} is whole. It holds ${contents}.` : `Restored ${contents}.`);
      for (const path of report.replaced)
        console.log(`What was there is in ${path}. Delete it when you are sure.`);
    });
}
