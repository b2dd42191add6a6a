import { type Command, Option } from 'commander';
import { type CommonOptions, connect, withStackOptions } from '../api/connect.ts';
import { resolveTournaments } from '../api/latest.ts';
import { formatOfFile } from '../export/file-format.ts';
import { printExport, saveExport } from '../export/write.ts';
import { type MatchFilters, withMatchFilters } from '../matches/filters.ts';
import { typedPath } from '../terminal/typed-path.ts';

interface ExportOptions extends CommonOptions, MatchFilters {
  rows: string;
  format?: string;
  output?: string;
}

export function registerExport(program: Command): void {
  const command = withMatchFilters(program.command('export'))
    .description('write matches or turns as CSV or JSON Lines')
    .option('--rows <rows>', 'matches, or turns with their prompts and replies', 'matches')
    .option('--format <format>', 'csv or jsonl (default: csv, unless the file ends in .jsonl)')
    .option('-o, --output <file>', 'write to this file, which appears only once it is whole')
    .addOption(new Option('--json', 'the same as --format jsonl').conflicts('format'));
  withStackOptions(command).action(async (options: ExportOptions) => {
    const { rows, agent, status, output, json } = options;
    const format = formatOfFile(output, json ? 'jsonl' : options.format);
    const api = await connect(options);
    const tournament = await resolveTournaments(api, options.tournament);
    const chunks = api.export({ rows, format, agent, tournament, status });
    await (output === undefined ? printExport(chunks) : saveExport(chunks, typedPath(output)));
  });
}
