import type { Command } from 'commander';
import { urlOption } from '../api/url-option.ts';

interface LeaderboardOptions {
  tournament?: string;
  json?: boolean;
  url?: string;
}

export function registerLeaderboard(program: Command): void {
  program
    .command('leaderboard')
    .description('show ratings with their 95% intervals, best first')
    .option('--tournament <id>', "rate only this tournament's matches")
    .option('--json', 'print JSON')
    .addOption(urlOption())
    .action(async ({ json, url, ...query }: LeaderboardOptions) => {
      const { connect } = await import('../api/connect.ts');
      const { renderLeaderboard } = await import('../leaderboard/table.ts');
      const { jsonText } = await import('../terminal/text.ts');
      const ratings = await (await connect(url, process.env)).leaderboard(query);
      console.log(json ? jsonText(ratings) : renderLeaderboard(ratings));
    });
}
