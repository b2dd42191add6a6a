import {
  accept,
  type FileContent,
  fileInPlaceOfFolder,
  MAX_FILE_BYTES,
  MAX_MISSION_BYTES,
  MAX_MISSION_FILES,
  MISSION_FILES,
  type MissionRequest,
  missionPath,
  type Result,
  refuse,
  type Upload,
} from '#contracts';
import { type Bus, stageFile } from '#kit';
import { valueOrThrow } from '../http/problems.ts';

const MIB = 1024 * 1024;
/** The largest request body that uploads files. It fits all of a mission's files as base64, their paths and the goal. */
export const MAX_UPLOAD_BODY_BYTES = Math.ceil(MAX_MISSION_BYTES / 3) * 4 + 2 * MIB;

/** Maps each file's path to its content. */
export type Files = Map<string, Buffer>;

export function decodeUploads(given: MissionRequest['files'] = []): Result<Files> {
  const uploads: Upload[] = Array.isArray(given)
    ? given
    : Object.entries(given).map(([path, content]) => ({ path, content }));
  if (uploads.length > MAX_MISSION_FILES) {
    return refuse(
      413,
      `A mission takes at most ${MAX_MISSION_FILES} files, and these are ${uploads.length}.`,
    );
  }
  const files: Files = new Map();
  let totalBytes = 0;
  for (const upload of uploads) {
    const path = missionPath(upload.path);
    if (!path.ok) return path;
    const quoted = JSON.stringify(path.value);
    if (path.value === '') return refuse(400, 'A file needs a name, such as notes.md.');
    if (files.has(path.value)) return refuse(400, `The path ${quoted} is given twice.`);
    const bytes = bytesOf(upload);
    if (!bytes) return refuse(400, `The content of ${quoted} is not base64.`);
    if (bytes.length > MAX_FILE_BYTES) {
      return refuse(413, `The file ${quoted} is larger than ${MAX_FILE_BYTES / MIB} MiB.`);
    }
    totalBytes += bytes.length;
    files.set(path.value, bytes);
  }
  if (totalBytes > MAX_MISSION_BYTES) {
    return refuse(413, `A mission's files may hold at most ${MAX_MISSION_BYTES / MIB} MiB in all.`);
  }
  const clash = fileInPlaceOfFolder(new Set(files.keys()));
  return clash
    ? refuse(400, `The path ${JSON.stringify(clash)} is both a file and a folder.`)
    : accept(files);
}

/** Decodes an upload's content, or returns null for invalid base64. Node's decoder would silently skip invalid characters. */
function bytesOf({ content, encoding }: Upload): Buffer | null {
  if (encoding !== 'base64') return Buffer.from(content);
  const digits = content.replace(/\s/g, '').replace(/={1,2}$/, '');
  return /[^\w+/-]/.test(digits) || digits.length % 4 === 1 ? null : Buffer.from(digits, 'base64');
}

export async function stageFiles(bus: Bus, missionId: string, files: Files): Promise<FileContent[]> {
  const staged: FileContent[] = [];
  for (const [path, bytes] of files)
    staged.push(valueOrThrow(await stageFile(bus, MISSION_FILES, missionId, path, bytes)));
  return staged;
}
