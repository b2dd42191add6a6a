import { type Command, InvalidArgumentError } from 'commander';
import { backupContext, titlesOf } from '../backup/context.ts';
import { collectNames } from '../terminal/list-options.ts';
import { jsonText } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';

const OPTIONAL_STORES = ['postgres', 'mongodb'] as const;
type OptionalStore = (typeof OPTIONAL_STORES)[number];

interface Options {
  without?: OptionalStore[];
  overwrite?: true;
  json?: true;
}

const HELP = `
It takes each store from NATS_URL, DATABASE_URL or MONGODB_URL, or else from AGORA_HOME.
The stack may be running. The archive holds prompts, replies and the secret that signs
tokens, so guard it like AGORA_TOKEN.`;

export function registerBackup(program: Command): void {
  program
    .command('backup')
    .description('write everything that is stored to one archive')
    .argument('[file]', 'the archive, which appears only when it is complete (default: agora-<time>.tar.gz)')
    .option('--overwrite', 'replace the file if it exists')
    .option('--without <stores>', 'leave out postgres or mongodb, separated by commas', collectStores)
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(async (name: string | undefined, { without = [], overwrite, json }: Options) => {
      const { backup } = await import('../../stack/backup/backup.ts');
      const file = typedPath(name ?? `agora-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.tar.gz`);
      const report = await backup({ file, without, overwrite: overwrite ?? false }, backupContext());
      const megabytes = (report.bytes / 1e6).toFixed(2);
      console.log(json ? jsonText(report) : `Saved ${titlesOf(report.stores)} to ${file} (${megabytes} MB).`);
    });
}

function collectStores(text: string, earlier: OptionalStore[] = []): OptionalStore[] {
  const names = collectNames(text);
  const stores = OPTIONAL_STORES.filter((store) => names.includes(store));
  if (stores.length === new Set(names).size) return [...earlier, ...stores];
  throw new InvalidArgumentError(`Give ${OPTIONAL_STORES.join(' or ')}.`);
}
