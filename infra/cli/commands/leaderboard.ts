import { type Command, Option } from 'commander';
import { PAPER_FORMATS } from '#contracts';
import { withCommonOptions } from '../api/stack-options.ts';
import { showLeaderboard } from '../leaderboard/show.ts';
import { collect } from '../terminal/list-options.ts';

export function registerLeaderboard(program: Command): void {
  const leaderboard = program
    .command('leaderboard')
    .description('show ratings with their 95% intervals, or write them as a table for a paper')
    .option(
      '--tournament <id>',
      "rate only this tournament's matches; `latest` is the newest; repeat it to pool several",
      collect,
    )
    .addOption(
      new Option('--format <format>', 'a table to publish').choices(PAPER_FORMATS).conflicts('json'),
    );
  withCommonOptions(leaderboard).action(showLeaderboard);
}
