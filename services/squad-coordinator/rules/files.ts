import {
  fileInPlaceOfFolder,
  MAX_FILE_BYTES,
  MAX_MISSION_BYTES,
  MAX_MISSION_FILES,
  missionPath,
  type Refusal,
  type Result,
  refuse,
} from '#contracts';

const MIB = 1024 * 1024;

export function filePath(given: string): Result<string> {
  const path = missionPath(given);
  return path.ok && path.value === ''
    ? refuse(400, `The path ${JSON.stringify(given)} names no file.`)
    : path;
}

/** Checks the files against the mission's limits, and that they can exist in a real folder, as the shell needs. */
export function refusalOfFiles(files: readonly { path: string; size: number }[]): Refusal | null {
  if (files.length > MAX_MISSION_FILES)
    return refuse(413, `A mission holds at most ${MAX_MISSION_FILES} files.`);
  const large = files.find(({ size }) => size > MAX_FILE_BYTES);
  if (large) return refuse(413, `${JSON.stringify(large.path)} is larger than ${MAX_FILE_BYTES / MIB} MiB.`);
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_MISSION_BYTES) {
    return refuse(413, `A mission's files hold at most ${MAX_MISSION_BYTES / MIB} MiB in all.`);
  }
  const paths = new Set<string>();
  for (const { path } of files) {
    if (paths.has(path)) return refuse(400, `${JSON.stringify(path)} is given twice.`);
    paths.add(path);
  }
  const folder = fileInPlaceOfFolder(paths);
  return folder ? refuse(400, `${JSON.stringify(folder)} cannot be both a file and a folder.`) : null;
}
