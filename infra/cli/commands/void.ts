import type { Command } from 'commander';
import { type ApiClient, ApiError, matchIdSchema, type VoidMark, voidMarkSchema } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { commandText } from '../terminal/command-text.ts';
import { inert, jsonText } from '../terminal/text.ts';

const ID_HELP =
  "a match, a tournament or an exam; `latest` is the newest exam or match, or that match's tournament";

export function registerVoid(program: Command): void {
  withCommonOptions(program.command('void').argument('<id>', ID_HELP))
    .description('leave a match, a tournament or an exam out of every figure; history keeps it')
    .action((id: string, options: CommonOptions) => setVoid(id, true, options));
}

export function registerUnvoid(program: Command): void {
  withCommonOptions(program.command('unvoid').argument('<id>', ID_HELP))
    .description('count a void match, tournament or exam again')
    .action((id: string, options: CommonOptions) => setVoid(id, false, options));
}

async function setVoid(typed: string, voided: boolean, options: CommonOptions): Promise<void> {
  const api = await connect(options);
  const id = typed === 'latest' ? await latestId(api) : typed;
  const mark = matchIdSchema.safeParse(id).success ? await markAnyKind(api, id, voided) : null;
  if (!mark) {
    const lists = '`agora history`, `agora tournament list` and `agora exam list` give their ids.';
    throw new UsageError(`There is no match, tournament or exam "${inert(id)}". ${lists}`);
  }
  const outcome = voided
    ? `is void: it is left out of every figure, and stays in history. \`${commandText(`unvoid ${id}`)}\` undoes this.`
    : 'is no longer void.';
  console.log(options.json ? jsonText(mark) : `The ${mark.kind} ${id} ${outcome}`);
}

async function markAnyKind(api: ApiClient, id: string, voided: boolean): Promise<VoidMark | null> {
  for (const kind of voidMarkSchema.shape.kind.options) {
    const mark = await api.setVoid({ id, kind, voided }).catch(unlessUnknown);
    if (mark) return mark;
  }
  return null;
}

async function latestId(api: ApiClient): Promise<string> {
  const [matches, exams] = await Promise.all([api.history({ limit: '1' }), api.exams({ limit: '1' })]);
  const [[match], [exam]] = [matches.items, exams.items];
  if (match && !(exam && exam.started_at > match.started_at)) return match.tournament_id ?? match.id;
  if (exam) return exam.id;
  throw new UsageError('There is no match or exam yet that "latest" could mean.');
}

function unlessUnknown(error: unknown): null {
  if (error instanceof ApiError && error.status === 404) return null;
  throw error;
}
