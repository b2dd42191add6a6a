import { extname } from 'node:path';
import type { Command } from 'commander';
import { compact } from 'es-toolkit';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveIds } from '../api/latest.ts';
import { saveExport } from '../export/write.ts';
import { anchorOption } from '../leaderboard/anchor-option.ts';
import { awaitGrading } from '../report/grading.ts';
import { collect } from '../terminal/list-options.ts';
import { jsonText } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';

interface ReportOptions extends CommonOptions {
  tournament?: string[];
  exam?: string[];
  anchor?: string;
  replies?: boolean;
  output: string;
}

export function registerReport(program: Command): void {
  const command = program
    .command('report')
    .description('write results, figures and graded replays as one offline HTML file')
    .option('--tournament <id>', 'a tournament; `latest` is the newest; repeat it to pool several', collect)
    .option(
      '--exam <id>',
      'an exam or a comparison; `latest` is the newest exam; repeat it for several',
      collect,
    )
    .addOption(anchorOption())
    .option('--replies', "add prompts, replies, reasoning, stderr and the agents' private configuration")
    .option('-o, --output <file>', 'the file, which appears only once it is whole', 'report.html');
  withCommonOptions(command).action(writeReport);
}

async function writeReport(options: ReportOptions): Promise<void> {
  if (!options.tournament && !options.exam)
    throw new UsageError('Say what to report on, such as --tournament latest or --exam latest.');
  if (!['', '.html', '.htm'].includes(extname(options.output).toLowerCase()))
    throw new UsageError(
      'A report is an HTML file, so end its name in .html. A browser can print it to PDF.',
    );
  const api = await connect(options);
  const tournament = await resolveIds(api, 'tournament', options.tournament);
  const exam = await resolveIds(api, 'exam', options.exam);
  const warnings = compact(await Promise.all(tournament.map((id) => awaitGrading(api, id))));
  const path = typedPath(options.output);
  const query = { tournament, exam, anchor: options.anchor, replies: options.replies ? 'true' : undefined };
  await saveExport(api.export(query, '/api/report'), path);
  if (options.json) return console.log(jsonText({ path, replies: options.replies ?? false, warnings }));
  for (const warning of warnings) console.error(warning);
  console.log(`Wrote ${path}, ${options.replies ? 'with' : 'without'} prompts and replies.`);
}
