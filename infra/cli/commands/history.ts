import type { Command } from 'commander';
import { urlOption } from '../api/url-option.ts';

interface HistoryOptions {
  agent?: string;
  tournament?: string;
  status?: string;
  limit: string;
  cursor?: string;
  json?: boolean;
  url?: string;
}

export function registerHistory(program: Command): void {
  program
    .command('history')
    .description('list matches, newest first, or show one with its board and turns')
    .argument('[id]', 'the match to show')
    .option('--agent <id>', 'only matches that this agent played, on either side')
    .option('--tournament <id>', "only this tournament's matches")
    .option('--status <status>', 'only playing, finished or cancelled matches')
    .option('--limit <count>', 'matches on a page', '20')
    .option('--cursor <cursor>', 'go on from where the page before ended')
    .option('--json', 'print JSON')
    .addOption(urlOption())
    .action(async (id: string | undefined, { json = false, url, ...query }: HistoryOptions) => {
      const { connect } = await import('../api/connect.ts');
      const { listMatches, showMatch } = await import('../matches/history.ts');
      const api = await connect(url, process.env);
      await (id === undefined ? listMatches(api, query, json) : showMatch(api, id, json));
    });
}
