import type { Command } from 'commander';
import { type ApiClient, ApiError, matchIdSchema } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { connect } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import { type CommonOptions, withCommonOptions } from '../api/stack-options.ts';
import { commandText } from '../terminal/command-text.ts';
import { inert, jsonText } from '../terminal/text.ts';

export function registerVoid(program: Command): void {
  const description = 'leave a match or a tournament out of every figure; history keeps it';
  register(program.command('void').description(description), true);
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
