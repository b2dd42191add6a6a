import { InvalidArgumentError, Option } from 'commander';

export function urlOption(): Option {
  const help = "the stack's address (default: that of `agora up`, else 127.0.0.1 on AGORA_PORT)";
  return new Option('--url <url>', help).argParser((url) => {
    if (/^https?:\/\//.test(url) && URL.canParse(url)) return url;
    throw new InvalidArgumentError('An address looks like http://127.0.0.1:8080.');
  });
}
