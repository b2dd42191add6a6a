import { type Command, InvalidArgumentError, Option } from 'commander';
import { upperFirst } from 'es-toolkit';
import {
  anchorSchema,
  methodOf,
  PAPER_FORMATS,
  type PaperFormat,
  paperTable,
  tournamentViewSchema,
} from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveTournaments } from '../api/latest.ts';
import { renderLeaderboard, VOID_NOTE } from '../leaderboard/table.ts';
import { collect } from '../terminal/list-options.ts';
import { jsonText } from '../terminal/text.ts';

export function registerLeaderboard(program: Command): void {
  const leaderboard = program
    .command('leaderboard')
    .description('show ratings with their 95% intervals, or write them as a table for a paper')
    .option(
      '--tournament <id>',
      "rate only this tournament's matches; `latest` is the newest; repeat it to pool several",
      collect,
    )
    .option('--anchor <agent=rating>', "pin one agent's rating, as in minimax=1500", parseAnchorOption)
    .addOption(
      new Option('--format <format>', 'a table to publish').choices(PAPER_FORMATS).conflicts('json'),
    );
  withCommonOptions(leaderboard).action(showLeaderboard);
}

function parseAnchorOption(text: string, earlier: string | undefined): string {
  if (earlier) throw new InvalidArgumentError('A table has only one anchor.');
  const problem = anchorSchema.safeParse(text).error?.issues[0]?.message;
  if (problem) throw new InvalidArgumentError(`${upperFirst(problem)}.`);
  return text;
}

interface LeaderboardOptions extends CommonOptions {
  tournament?: string[];
  anchor?: string;
  format?: PaperFormat;
}

async function showLeaderboard(options: LeaderboardOptions): Promise<void> {
  const { json, format, anchor } = options;
  const api = await connect(options);
  const ids = await resolveTournaments(api, options.tournament);
  const ratings = await api.leaderboard({ tournament: ids, anchor });
  if (json) return console.log(jsonText(ratings));
  const tournaments = await Promise.all(
    ids.map((id) => api.get(`/api/tournaments/${id}`, tournamentViewSchema)),
  );
  if (!format) return console.log(renderLeaderboard(ratings, tournaments));
  if (ratings.length === 0) {
    const isVoid = tournaments.some(({ voided }) => voided);
    throw new Error(isVoid ? VOID_NOTE : 'There are no rated matches to make a table of.');
  }
  console.log(paperTable(format, ratings, tournaments));
  // A CSV table has no caption, so the note on the rating method goes to stderr.
  if (format === 'csv') console.error(methodOf(ratings, tournaments));
}
