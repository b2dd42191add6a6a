import { type Command, InvalidArgumentError, Option } from 'commander';

export interface StackOptions {
  url?: string;
  tokenFile?: string;
}

export interface CommonOptions extends StackOptions {
  json?: boolean;
}

/** There is no `--token`: every process on the machine can read a command line, bots included. */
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
