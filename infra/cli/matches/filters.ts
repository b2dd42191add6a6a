import type { Command } from 'commander';

export interface MatchFilters {
  agent?: string;
  tournament?: string;
  status?: string;
}

export function withMatchFilters(command: Command): Command {
  return command
    .option('--agent <id>', 'only matches that this agent played, on either side')
    .option('--tournament <id>', "only this tournament's matches; `latest` is the newest")
    .option('--status <status>', 'only playing, finished or cancelled matches');
}
