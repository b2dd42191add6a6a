/** `agora mission upload`: adds the files that the user names, and asks before it replaces any. */
import { readFile, stat } from 'node:fs/promises';
import { basename, posix } from 'node:path';
import { MAX_FILE_BYTES, missionSummarySchema, replacementQuestion, type Upload } from '#contracts';
import { messageOf, UsageError } from '../../stack/errors.ts';
import { missionRoute } from '../api/missions.ts';
import { inert } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';
import { confirm, print, type SquadContext } from './context.ts';

interface UploadOptions {
  to?: string;
  replace?: true;
}

export async function upload(
  context: SquadContext,
  id: string,
  sources: string[],
  { to = '', replace }: UploadOptions,
): Promise<void> {
  const files: Upload[] = [];
  for (const source of sources) files.push(await uploadOf(source, to));
  const send = (replace?: true): Promise<unknown> =>
    context.api.create(`${missionRoute(id)}/files`, { files, replace }, missionSummarySchema);
  await send(replace).catch(async (error: unknown) => {
    const question = replacementQuestion(messageOf(error));
    if (!question) throw error;
    if (!process.stdin.isTTY) throw new UsageError(`${question} To do that, add --replace.`);
    if (!(await confirm(`${question} Go ahead?`))) throw new UsageError('Nothing was added.');
    await send(true);
  });
  const paths = files.map(({ path }) => path);
  print(context, { paths }, inert(`Uploaded ${paths.join(', ')}.`));
}

async function uploadOf(source: string, folder: string): Promise<Upload> {
  const refusal = (cause: string): Error => new UsageError(inert(`${source} ${cause}. Nothing was added.`));
  const found = await stat(typedPath(source)).catch(() => null);
  if (!found?.isFile()) throw refusal('is not a file');
  if (found.size > MAX_FILE_BYTES) throw refusal(`is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB`);
  const content = await readFile(typedPath(source), 'base64');
  return { path: posix.join(folder, basename(source)), content, encoding: 'base64' };
}
