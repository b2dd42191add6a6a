/** Exit codes, and the reporting of a command's failure. */

import { CommanderError } from 'commander';
import { ApiError } from '#contracts';
import { CommandError, type FailureKind, messageOf } from '../stack/errors.ts';
import { failureKindOf } from './api/command-client.ts';
import { inertLines, jsonLine } from './terminal/text.ts';

export const EXIT_FAILED = 1;
export const EXIT_UNFINISHED = 2;
export const EXIT_UNMET = 3;
export const EXIT_INTERRUPTED = 130;

/** The exit code for each kind of failure. Those above 1 come from sysexits.h. */
const EXIT_CODES: Record<FailureKind, number> = {
  failed: EXIT_FAILED,
  usage: 64,
  unreachable: 69,
  denied: 77,
};

export const EXIT_CODES_HELP = `
Exit codes:
  0    done
  1    failed
  2    the job was cancelled, or a tournament, exam or comparison paused
  3    the --require of a comparison is not met
  64   bad usage: asking again in the same way will not help
  69   the stack cannot be reached, or cannot take it now
  77   the token is missing or refused
  130  Ctrl+C`;

/** Prints the error and sets the exit code. It looks for `--json` in the raw `args`, since parsing may have failed. */
export function reportFailure(error: unknown, args: string[], env: NodeJS.ProcessEnv): void {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const kind = kindOf(error);
  process.exitCode = EXIT_CODES[kind];

  const isUnparsed = error instanceof CommanderError;
  // Commander has already printed the help, so no error message is needed.
  if (isUnparsed && error.code === 'commander.help') return;
  const message = inertLines(messageOf(error));
  if (env.AGORA_LOG_LEVEL === 'debug' && !isUnparsed) console.error(error);
  if (flags.includes('--json')) console.error(jsonLine({ error: { kind, message } }));
  else console.error(isUnparsed ? `${message}\nAdd --help to see the usage.` : message);
}

function kindOf(error: unknown): FailureKind {
  if (error instanceof CommanderError) return 'usage';
  if (error instanceof ApiError) return failureKindOf(error);
  return error instanceof CommandError ? error.kind : 'failed';
}
