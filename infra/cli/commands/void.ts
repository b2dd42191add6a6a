import type { Command } from 'commander';
import { type ApiClient, ApiError, matchIdSchema } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import { commandText } from '../terminal/command-text.ts';
import { inert, jsonText } from '../terminal/text.ts';

const ID_HELP = 'a match or a tournament; `latest` is the newest match, or its tournament if it has one';

export function registerVoid(program: Command): void {
  withCommonOptions(program.command('void').argument('<id>', ID_HELP))
    .description('leave a match or a tournament out of every figure; history keeps it')
    .action((id: string, options: CommonOptions) => setVoid(id, true, options));
}

export function registerUnvoid(program: Command): void {
  withCommonOptions(program.command('unvoid').argument('<id>', ID_HELP))
    .description('count a void match or tournament again')
    .action((id: string, options: CommonOptions) => setVoid(id, false, options));
}

async function setVoid(typed: string, voided: boolean, options: CommonOptions): Promise<void> {
  const api = await connect(options);
  const id = typed === 'latest' ? await latestId(api) : typed;
  const mark = matchIdSchema.safeParse(id).success
    ? ((await api.setVoid({ id, kind: 'match', voided }).catch(unlessUnknown)) ??
      (await api.setVoid({ id, kind: 'tournament', voided }).catch(unlessUnknown)))
    : null;
  if (!mark) {
    const lists = '`agora history` and `agora tournament list` give their ids.';
    throw new UsageError(`There is no match or tournament "${inert(id)}". ${lists}`);
  }
  const outcome = voided
    ? `is void: it is left out of every figure, and stays in history. \`${commandText(`unvoid ${id}`)}\` undoes this.`
    : 'is no longer void.';
  console.log(options.json ? jsonText(mark) : `The ${mark.kind} ${id} ${outcome}`);
}

async function latestId(api: ApiClient): Promise<string> {
  const { id, tournament_id } = await api.game(await resolveId(api, 'match', 'latest'));
  return tournament_id ?? id;
}

function unlessUnknown(error: unknown): null {
  if (error instanceof ApiError && error.status === 404) return null;
  throw error;
}
