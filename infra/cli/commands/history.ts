import type { Command } from 'commander';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveId, resolveIds } from '../api/latest.ts';
import { type MatchFilters, withMatchFilters } from '../matches/filters.ts';
import { listMatches, showMatch } from '../matches/history.ts';

interface HistoryOptions extends CommonOptions, MatchFilters {
  limit: string;
  cursor?: string;
}

export function registerHistory(program: Command): void {
  const history = withMatchFilters(program.command('history'))
    .description('list matches, newest first, or show one with its board and turns')
    .argument('[id]', 'the match to show, or `latest` for the newest that passes the filters')
    .option('--limit <count>', 'matches on a page', '20')
    .option('--cursor <cursor>', 'continue after the previous page');
  withCommonOptions(history).action(async (id: string | undefined, options: HistoryOptions) => {
    const { agent, status, limit, cursor, json = false } = options;
    const api = await connect(options);
    const filters = { agent, status, tournament: await resolveIds(api, 'tournament', options.tournament) };
    if (id === undefined) await listMatches(api, { ...filters, limit, cursor }, json);
    else await showMatch(api, await resolveId(api, 'match', id, filters), json);
  });
}
