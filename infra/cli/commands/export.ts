import { type Command, Option } from 'commander';
import { urlOption } from '../api/url-option.ts';

interface ExportOptions {
  rows: string;
  format?: string;
  agent?: string;
  tournament?: string;
  status?: string;
  output?: string;
  json?: boolean;
  url?: string;
}

export function registerExport(program: Command): void {
  program
    .command('export')
    .description('write matches or turns as CSV or JSON Lines')
    .option('--rows <rows>', 'matches, or turns with their prompts and replies', 'matches')
    .option('--format <format>', 'csv or jsonl (default: csv, unless the file ends in .jsonl)')
    .option('--agent <id>', 'only matches that this agent played, on either side')
    .option('--tournament <id>', "only this tournament's matches")
    .option('--status <status>', 'only playing, finished or cancelled matches')
    .option('-o, --output <file>', 'write to this file, which appears only once it is whole')
    .addOption(new Option('--json', 'the same as --format jsonl').conflicts('format'))
    .addOption(urlOption())
    .action(async ({ output, json, url, ...query }: ExportOptions) => {
      const { connect } = await import('../api/connect.ts');
      const { printExport, saveExport } = await import('../export/write.ts');
      const api = await connect(url, process.env);
      const format = query.format ?? (json || output?.endsWith('.jsonl') ? 'jsonl' : 'csv');
      const chunks = api.export({ ...query, format });
      await (output === undefined ? printExport(chunks) : saveExport(chunks, output));
    });
}
