import { type Command, Option } from 'commander';
import { methodOf, PAPER_FORMATS, type PaperFormat, paperTable, tournamentViewSchema } from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveIds } from '../api/latest.ts';
import { anchorOption } from '../leaderboard/anchor-option.ts';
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
    .addOption(anchorOption())
    .addOption(
      new Option('--format <format>', 'a table to publish').choices(PAPER_FORMATS).conflicts('json'),
    );
  withCommonOptions(leaderboard).action(showLeaderboard);
}

interface LeaderboardOptions extends CommonOptions {
  tournament?: string[];
  anchor?: string;
  format?: PaperFormat;
}

async function showLeaderboard(options: LeaderboardOptions): Promise<void> {
  const { json, format, anchor } = options;
  const api = await connect(options);
  const ids = await resolveIds(api, 'tournament', options.tournament);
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
