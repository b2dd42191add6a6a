/** `Read`, `Write` and `Edit`. They work on the store, never on a disk, so no path or link can lead anywhere else. */
import { accept, type Result, refuse, type SquadToolInput, TOOL_PAGE_CHARS } from '#contracts';
import { filePath } from '../rules/files.ts';
import type { AgentRecord, FileRecord } from '../rules/records.ts';
import { baselineOf, forgetFile, noteRead } from '../store/file-versions.ts';
import { type DbSession, findFile, putBytes, readBytes } from '../store/files.ts';
import type { Transaction } from '../store/missions.ts';
import { type FileChange, saveChanges } from '../store/save-changes.ts';
import { edited } from '../text/edit.ts';
import { rewritten } from '../text/rewrite.ts';
import { ambiguityOf, encodingNamed, linesOf, type TextFile, textFileOf } from '../text/text-file.ts';
import { type Actions, type Lookups, type PreparedCall, pageOf, type ToolResult } from './tool.ts';

export const FILE_ACTIONS: Actions<'Write' | 'Edit'> = {
  async Write(tx, agent, { file_path, content, encoding }): Promise<Result<ToolResult>> {
    const path = filePath(file_path);
    if (!path.ok) return path;
    const given = encodingNamed(encoding);
    if (!given.ok) return given;
    const { base, readAs } = await baselineOf(tx, agent, path.value);
    // If this version has expired, then the file has changed since, and `save` says so.
    const replaced = await readBytes(tx, { missionId: agent.missionId, chunks: base ?? [] });
    const bytes = rewritten(replaced.ok ? replaced.value : Buffer.alloc(0), content, {
      given: given.value,
      readAs,
    });
    if (!bytes.ok) return bytes;
    const chunks = await putBytes(tx, bytes.value);
    return save(tx, agent, { path: path.value, base, chunks }, `Write ${file_path}`);
  },

  async Edit(tx, agent, input): Promise<Result<ToolResult>> {
    const file = await findFile(tx, agent.missionId, input.file_path);
    if (!file.ok) return file;
    const text = await readText(tx, file.value, input.encoding);
    const bytes = text.ok ? edited(text.value, input) : text;
    if (!bytes.ok) return bytes;
    const { path, chunks: base } = file.value;
    const chunks = await putBytes(tx, bytes.value);
    return save(tx, agent, { path, base, chunks }, `Edit ${input.file_path}`);
  },
};

export const FILE_LOOKUPS: Lookups<'Read'> = {
  async Read(access, missionId, { file_path, encoding, ...part }): Promise<PreparedCall> {
    const path = filePath(file_path);
    if (!path.ok) return () => path;
    const file = await findFile(access, missionId, path.value);
    if (!file.ok) {
      // The agent now knows that the file does not exist, so its next `Write` may create the file.
      return async (tx, agent) => {
        await forgetFile(tx, agent, path.value);
        return failed(file.problem.detail);
      };
    }
    const text = await readText(access, file.value, encoding);
    const lines = text.ok ? linesOf(text.value.text) : [];
    const { shown, first, last } = numberedLines(lines, part);
    const readAs = encoding && text.ok ? text.value.encoding : undefined;
    return async (tx, agent) => {
      // A binary file counts as read too, or it could never be replaced.
      if (text.ok || text.problem.status === 415)
        await noteRead(tx, agent, file.value, { first, last, total: lines.length }, readAs);
      if (!text.ok) return failed(text.problem.detail);
      const answer = text.value.isAmbiguous ? `${shown}\n${ambiguityOf(text.value)}` : shown;
      return accept({ answer, summary: `Read ${file_path}` });
    };
  },
};

/** An error result that, unlike a refusal, does not roll back the transaction. */
function failed(detail: string): Result<ToolResult> {
  return accept({ answer: detail, summary: `Read: ${detail}`, isError: true });
}

async function save(
  tx: Transaction,
  agent: AgentRecord,
  change: FileChange,
  summary: string,
): Promise<Result<ToolResult>> {
  const saved = await saveChanges(tx, agent, [change]);
  return saved.ok
    ? accept({ answer: { success: true, note: saved.value || undefined }, summary, hasEffect: true })
    : saved;
}

export async function readText(
  access: DbSession,
  file: FileRecord,
  label?: string,
): Promise<Result<TextFile>> {
  const encoding = encodingNamed(label);
  if (!encoding.ok) return encoding;
  const bytes = await readBytes(access, file);
  if (!bytes.ok) return bytes;
  const text = textFileOf(bytes.value, encoding.value);
  return text
    ? accept(text)
    : refuse(
        415,
        `${JSON.stringify(file.path)} is not text (${file.size} bytes). If it is UTF-16 with no byte order mark, give utf-16le as encoding.`,
      );
}

/** One page of lines. `last` is the last line that is shown to its end. */
function numberedLines(
  lines: readonly string[],
  { offset = 1, limit = Number.POSITIVE_INFINITY, column = 0 }: Omit<SquadToolInput<'Read'>, 'file_path'>,
): { shown: string; first: number; last: number } {
  const first = Math.max(1, offset);
  const size = `The file has ${lines.length} lines.`;
  if (first > lines.length) return { shown: size, first, last: 0 };
  const start = pageOf(lines[first - 1] ?? '', column);
  let shown = `${first}\t${start.text}\n`;
  if (start.nextOffset) {
    shown += `The line is cut. Go on with offset ${first} and column ${start.nextOffset}.`;
    return { shown, first, last: first - 1 };
  }
  for (let number = first + 1; number <= lines.length; number++) {
    const row = `${number}\t${lines[number - 1]}\n`;
    if (number - first >= limit || shown.length + row.length > TOOL_PAGE_CHARS)
      return { shown: `${shown}${size} Go on with offset ${number}.`, first, last: number - 1 };
    shown += row;
  }
  return { shown, first, last: lines.length };
}
