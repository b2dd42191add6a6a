import { methodOf, type PaperFormat, paperTable, tournamentViewSchema } from '#contracts';
import { connect } from '../api/connect.ts';
import { resolveTournaments } from '../api/latest.ts';
import type { CommonOptions } from '../api/stack-options.ts';
import { jsonText } from '../terminal/text.ts';
import { renderLeaderboard, VOID_NOTE } from './table.ts';

interface LeaderboardOptions extends CommonOptions {
  tournament?: string[];
  format?: PaperFormat;
}

export async function showLeaderboard(options: LeaderboardOptions): Promise<void> {
  const { json, format } = options;
  const api = await connect(options);
  const ids = await resolveTournaments(api, options.tournament);
  const ratings = await api.leaderboard({ tournament: ids });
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
