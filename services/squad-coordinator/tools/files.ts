/** The file tools. They work on the store, never on a disk, so no path or link can lead anywhere else. */
import { isUtf8 } from 'node:buffer';
import {
  accept,
  MAX_FILE_BYTES,
  missionPath,
  type Result,
  refuse,
  type SquadToolInput,
  TOOL_PAGE_CHARS,
} from '#contracts';
import { refusalToWrite } from '../rules/agents.ts';
import type { AgentRecord, FileRecord } from '../rules/records.ts';
import { type Access, findFile, listFiles, readBytes, writeBytes } from '../store/files.ts';
import type { Transaction } from '../store/missions.ts';
import { edited, matchingLines, matchingPaths, numberedLines } from './file-text.ts';
import { type Actions, type Done, fitting } from './tool.ts';

export const FILE_ACTIONS: Actions<'Write' | 'Edit'> = {
  async Write(tx, agent, { file_path, content }): Promise<Result<Done>> {
    const written = await writeText(tx, agent, file_path, content);
    return written.ok
      ? accept({ answer: { success: true }, summary: `Write ${file_path}`, hasEffect: true })
      : written;
  },

  async Edit(tx, agent, input): Promise<Result<Done>> {
    const text = await readText(tx, agent.missionId, input.file_path);
    const changed = text.ok ? edited(text.value, input, MAX_FILE_BYTES) : text;
    const written = changed.ok ? await writeText(tx, agent, input.file_path, changed.value) : changed;
    const summary = `Edit ${input.file_path}`;
    return written.ok ? accept({ answer: { success: true }, summary, hasEffect: true }) : written;
  },
};

type Lookups = {
  [Name in 'Read' | 'Glob' | 'Grep']: (
    access: Access,
    missionId: string,
    input: SquadToolInput<Name>,
  ) => Promise<Result<Done>>;
};

export const FILE_LOOKUPS: Lookups = {
  async Read(access, missionId, { file_path, ...part }): Promise<Result<Done>> {
    const text = await readText(access, missionId, file_path);
    return text.ok ? accept({ answer: numberedLines(text.value, part), summary: `Read ${file_path}` }) : text;
  },

  async Glob(access, missionId, { pattern, path }): Promise<Result<Done>> {
    const found = await select(access, missionId, path, pattern, false);
    if (!found.ok) return found;
    const files = found.value.map(({ path, size }) => ({ path, size }));
    return accept({ answer: { count: files.length, files: fitting(files) }, summary: `Glob ${pattern}` });
  },

  async Grep(
    access,
    missionId,
    { pattern, path, glob = '**', '-i': ignoreCase = false },
  ): Promise<Result<Done>> {
    const files = await select(access, missionId, path, glob, true);
    if (!files.ok) return files;
    let answer = '';
    for (const file of files.value) {
      const text = await textOf(access, file);
      const lines = matchingLines(text.ok ? text.value : '', pattern, ignoreCase);
      if (!lines.ok) return lines;
      answer += lines.value.map((line) => `${file.path}:${line}\n`).join('');
      if (answer.length <= TOOL_PAGE_CHARS) continue;
      answer = `${answer.slice(0, answer.lastIndexOf('\n', TOOL_PAGE_CHARS))}\nThere are more. Narrow the search.`;
      break;
    }
    return accept({ answer: answer || 'No line matches.', summary: `Grep ${pattern}` });
  },
};

async function select(
  access: Access,
  missionId: string,
  under: string | undefined,
  pattern: string,
  atAnyDepth: boolean,
): Promise<Result<FileRecord[]>> {
  const folder = missionPath(under ?? '');
  if (!folder.ok) return folder;
  const files = await listFiles(access, missionId);
  const named = files.filter(({ path }) => path === folder.value);
  if (named.length > 0) return accept(named);
  const paths = matchingPaths(
    files.map(({ path }) => path),
    folder.value,
    pattern,
    atAnyDepth,
  );
  return paths.ok ? accept(files.filter(({ path }) => paths.value.includes(path))) : paths;
}

async function writeText(
  tx: Transaction,
  agent: AgentRecord,
  path: string,
  text: string,
): Promise<Result<null>> {
  return refusalToWrite(tx.squad, agent) ?? writeBytes(tx, agent.agentId, path, Buffer.from(text));
}

async function readText(access: Access, missionId: string, path: string): Promise<Result<string>> {
  const file = await findFile(access, missionId, path);
  return file.ok ? textOf(access, file.value) : file;
}

async function textOf(access: Access, file: FileRecord): Promise<Result<string>> {
  const read = await readBytes(access, file);
  if (!read.ok) return read;
  const bytes = read.value;
  // Windows tools save UTF-16, and old ones their own code page.
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return accept(new TextDecoder('utf-16le').decode(bytes));
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return accept(new TextDecoder('utf-16be').decode(bytes));
  if (bytes.includes(0)) return refuse(415, `${JSON.stringify(file.path)} is not text (${file.size} bytes).`);
  return accept(isUtf8(bytes) ? bytes.toString() : new TextDecoder('windows-1252').decode(bytes));
}
