import { methodOf, type PaperFormat, paperTable, tournamentViewSchema } from '#contracts';
import { CommandError } from '../../local/errors.ts';
import { connect } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import type { CommonOptions } from '../api/stack-options.ts';
import { jsonText } from '../terminal/text.ts';
import { renderLeaderboard } from './table.ts';

export interface LeaderboardOptions extends CommonOptions {
  tournament?: string;
  format?: PaperFormat;
}

export async function showLeaderboard(options: LeaderboardOptions): Promise<void> {
  const { json, format } = options;
  const api = await connect(options);
  const id = await resolveId(api, 'tournament', options.tournament);
  const ratings = await api.leaderboard({ tournament: id });
  if (!format) return console.log(json ? jsonText(ratings) : renderLeaderboard(ratings));
  if (ratings.length === 0)
    throw new CommandError('failed', 'There are no rated matches to make a table of.');
  const tournament =
    id === undefined ? undefined : await api.get(`/api/tournaments/${id}`, tournamentViewSchema);
  console.log(paperTable(format, ratings, tournament));
  // A CSV file has no place for it.
  if (format === 'csv') console.error(methodOf(ratings, tournament));
}
