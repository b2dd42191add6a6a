import type { Command } from 'commander';
import { type CommonOptions, withCommonOptions } from '../api/stack-options.ts';
import { setVoid } from '../matches/void.ts';

export function registerVoid(program: Command): void {
  register(
    program
      .command('void')
      .description('leave a match or a tournament out of every figure; history keeps it'),
    true,
  );
}

export function registerUnvoid(program: Command): void {
  register(program.command('unvoid').description('count a void match or tournament again'), false);
}

function register(command: Command, voided: boolean): void {
  command.argument(
    '<id>',
    'a match or a tournament; `latest` is the newest match, or its tournament if it has one',
  );
  withCommonOptions(command).action((id: string, options: CommonOptions) => setVoid(id, voided, options));
}
