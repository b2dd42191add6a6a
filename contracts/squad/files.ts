/** A mission's files. They exist only in the coordinator's store, as chunks named by their hash. */
import { z } from 'zod';
import { accept, type Result, refuse } from '../bus/problem.ts';

export const CHUNK_BYTES = 256 * 1024;
export const MAX_FILE_BYTES = 10 * 1024 * 1024;
export const MAX_MISSION_BYTES = 50 * 1024 * 1024;
export const MAX_MISSION_FILES = 1000;
const MAX_PATH_CHARS = 240;

/** The path at which agents, and their shell, see the mission's files. */
export const MISSION_FOLDER = '/mission';

/** Normalises a path inside the mission's files: relative, with forward slashes. The top folder is ''. */
export function missionPath(given: string): Result<string> {
  const quoted = JSON.stringify(given.slice(0, MAX_PATH_CHARS));
  const leadsOut = refuse(400, `The path ${quoted} leads out of the mission's files. Give a relative one.`);
  if (/[\p{Cc}\p{Cs}\\]/u.test(given)) {
    return refuse(400, `The path ${quoted} holds a backslash or a control character.`);
  }
  const relative = `${given}/`.startsWith(`${MISSION_FOLDER}/`)
    ? `.${given.slice(MISSION_FOLDER.length)}`
    : given;
  const steps: string[] = [];
  if (relative.startsWith('/')) return leadsOut;
  for (const step of relative.normalize().split('/')) {
    if (step === '..' && steps.pop() === undefined) return leadsOut;
    if (!['', '.', '..'].includes(step)) steps.push(step);
  }
  const path = steps.join('/');
  if (/^(~|[a-z]:)(\/|$)/i.test(path)) return leadsOut;
  return path.length > MAX_PATH_CHARS
    ? refuse(400, `The path ${quoted} is longer than ${MAX_PATH_CHARS} characters.`)
    : accept(path);
}

/** Finds a path that is a file but is also the folder of another path, such as "a" beside "a/b". */
export function fileInPlaceOfFolder(paths: ReadonlySet<string>): string | undefined {
  const foldersOf = (path: string): string[] =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return [...paths].flatMap(foldersOf).find((folder) => paths.has(folder));
}

export const chunkHashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/** A file whose chunks have been stored. */
export const fileContentSchema = z.object({ path: z.string(), chunks: z.array(chunkHashSchema) });
export type FileContent = z.infer<typeof fileContentSchema>;

export const missionFileSchema = fileContentSchema.extend({
  size: z.int(),
  updatedBy: z.string().describe('An agent id or "user".'),
  updatedAt: z.iso.datetime(),
});
export type MissionFile = z.infer<typeof missionFileSchema>;

/** A file that a command wrote. `base` is the version that the command was given, or null if it created the file. */
export const writtenFileSchema = fileContentSchema.extend({ base: z.array(chunkHashSchema).nullable() });
export type WrittenFile = z.infer<typeof writtenFileSchema>;

/** The error for an upload that would replace files begins and ends with these texts, so clients can detect it. */
export const REPLACES_FILES = 'This would replace';
export const HOW_TO_REPLACE = 'Nothing was added. To go ahead, send it again with "replace": true.';

/** The question to ask the user if `detail` is the error for an upload that would replace files, or else null. */
export function replacementQuestion(detail: string): string | null {
  return detail.startsWith(REPLACES_FILES) ? detail.replace(HOW_TO_REPLACE, '').trim() : null;
}
