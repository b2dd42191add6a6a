import { InvalidArgumentError, Option } from 'commander';
import { upperFirst } from 'es-toolkit';
import { anchorSchema } from '#contracts';

export function anchorOption(): Option {
  return new Option('--anchor <agent=rating>', "pin one agent's rating, as in minimax=1500").argParser(
    parseAnchorOption,
  );
}

function parseAnchorOption(text: string, earlier: string | undefined): string {
  if (earlier) throw new InvalidArgumentError('A table has only one anchor.');
  const problem = anchorSchema.safeParse(text).error?.issues[0]?.message;
  if (problem) throw new InvalidArgumentError(`${upperFirst(problem)}.`);
  return text;
}
