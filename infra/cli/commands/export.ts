import { type Command, Option } from 'commander';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, connect, withStackOptions } from '../api/connect.ts';
import { resolveIds } from '../api/latest.ts';
import { formatOfFile } from '../export/file-format.ts';
import { printExport, saveExport } from '../export/write.ts';
import { type MatchFilters, withMatchFilters } from '../matches/filters.ts';
import { collect } from '../terminal/list-options.ts';
import { typedPath } from '../terminal/typed-path.ts';

interface ExportOptions extends CommonOptions, MatchFilters {
  rows?: string;
  exam?: string[];
  format?: string;
  output?: string;
}

export function registerExport(program: Command): void {
  const command = withMatchFilters(program.command('export'))
    .description('write matches, turns, exam answers or solved positions as CSV, JSON Lines or Parquet')
    .option('--exam <id>', "only this exam's answers; `latest` is the newest; repeat it for several", collect)
    .option(
      '--rows <rows>',
      'matches, turns, answers or positions (default: matches, or answers with --exam)',
    )
    .option('--format <format>', "csv, jsonl or parquet (default: the file name's ending, or csv)")
    .option('-o, --output <file>', 'write to this file, which appears only once it is whole')
    .addOption(new Option('--json', 'the same as --format jsonl').conflicts('format'));
  withStackOptions(command).action(async (options: ExportOptions) => {
    const { rows, agent, status, output, json } = options;
    const format = formatOfFile(output, json ? 'jsonl' : options.format);
    if (format === 'parquet' && output === undefined && process.stdout.isTTY)
      throw new UsageError('Parquet is not text. Name a file with --output.');
    const api = await connect(options);
    const tournament = await resolveIds(api, 'tournament', options.tournament);
    const exam = await resolveIds(api, 'exam', options.exam);
    const chunks = api.export({ rows, format, agent, tournament, exam, status });
    await (output === undefined ? printExport(chunks) : saveExport(chunks, typedPath(output)));
  });
}
