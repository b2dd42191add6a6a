import { type Command, Option } from 'commander';
import { readSettings } from '../../stack/settings.ts';
import type { InitOptions } from '../init/init.ts';

const HELP = `
It looks for bots in the folder, for which providers' key variables are set, for the models of the
Ollama at OLLAMA_HOST, and for agent CLIs on PATH, unless AGORA_DETECT_CLIS is false. It runs none of
them, and writes no key.`;

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('write a commented agora.yaml from what is here, and a JSON Schema for editors')
    .option('--force', 'replace agora.yaml, keeping the old one as a .bak file')
    .addOption(new Option('--print', 'print it, and write nothing').conflicts(['force', 'schemaOnly']))
    .addOption(new Option('--schema-only', 'write only agora.schema.json').conflicts('force'))
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(async (options: InitOptions) => {
      const { init } = await import('../init/init.ts');
      console.log(await init(readSettings(process.env), options));
    });
}
