import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ApiClient } from '#contracts';
import { messageOf, UsageError } from '../../stack/errors.ts';
import { runningStackUrl } from '../../stack/state.ts';
import { typedPath } from '../terminal/typed-path.ts';
import { commandClient } from './command-client.ts';

const DEFAULT_PORT = 8080;
/**
 * Matches a character that an HTTP header cannot carry. Latin-1 is allowed, so a token may contain letters such as ü.
 */
const UNFIT_FOR_HEADER = /[^\t -~\x80-\xff]/;

export interface StackOptions {
  url?: string;
  tokenFile?: string;
}

export interface CommonOptions extends StackOptions {
  json?: boolean;
}

/** Adds `--url` and `--token-file`. There is no `--token`, because any process, even a bot, can read a command line. */
export function withStackOptions(command: Command): Command {
  const help = "the stack's address (default: that of `agora up`, else 127.0.0.1 on AGORA_PORT)";
  return command
    .addOption(new Option('--url <url>', help).env('AGORA_URL').argParser(parseUrl))
    .option('--token-file <file>', "a file that holds the stack's token, or a key (default: AGORA_TOKEN)");
}

export function withCommonOptions(command: Command, jsonHelp = 'print JSON'): Command {
  return withStackOptions(command.option('--json', jsonHelp));
}

function parseUrl(text: string): string {
  // An empty environment variable counts as unset.
  if (text === '' && process.env.AGORA_URL === '') return text;
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('An address looks like http://127.0.0.1:8080.');
}

/** Connects to `--url` if it is given, else to the stack of `agora up`, else to the port that Docker Compose publishes. */
export async function connect({ url, tokenFile }: StackOptions): Promise<ApiClient> {
  const { env } = process;
  skipOptimisingFetch();
  const token = (tokenFile === undefined ? env.AGORA_TOKEN : await readToken(tokenFile))?.trim();
  if (UNFIT_FOR_HEADER.test(token ?? '')) {
    throw new UsageError(`${tokenFile ?? 'AGORA_TOKEN'} must hold only the token, on one line.`);
  }
  const found = url || (await runningStackUrl(env)) || `http://127.0.0.1:${env.AGORA_PORT || DEFAULT_PORT}`;
  return commandClient(found, token);
}

function readToken(file: string): Promise<string> {
  return readFile(typedPath(file), 'utf8').catch((cause: unknown) => {
    throw new UsageError(`Cannot read the token file: ${messageOf(cause)}`, { cause });
  });
}

/** Stops V8 from optimising fetch's WebAssembly HTTP parser, because a short command's exit would wait for that work. */
function skipOptimisingFetch(): void {
  // Load fetch before setting the flag. After any V8 flag changes, Node can no longer use its precompiled copy of fetch.
  void Response;
  setFlagsFromString('--wasm-tiering-budget=2000000000');
}
