import { type Command, InvalidArgumentError } from 'commander';
import { collect } from '../terminal/list-options.ts';

export interface MatchFilters {
  agent?: string;
  tournament?: string[];
  status?: string;
}

export function withMatchFilters(command: Command): Command {
  return command
    .option('--agent <id>', 'only matches that this agent played, on either side', once)
    .option(
      '--tournament <id>',
      "only this tournament's matches; `latest` is the newest; repeat it for several",
      collect,
    )
    .option('--status <status>', 'only playing, finished or cancelled matches', once);
}

/** Rejects a repeated option, of which Commander would silently keep the last value. */
function once(value: string, earlier?: string): string {
  if (earlier !== undefined)
    throw new InvalidArgumentError(`It can be given only once, and is "${earlier}" already.`);
  return value;
}
