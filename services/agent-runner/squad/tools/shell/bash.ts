import { homedir } from 'node:os';
import envPaths from 'env-paths';
import { z } from 'zod';
import {
  excerpt,
  filledTextSchema,
  MAX_BRIEF_CHARS,
  MAX_MISSION_BYTES,
  MAX_MISSION_FILES,
  MAX_NOTE_CHARS,
  MISSION_FOLDER,
  type Result,
} from '#contracts';
import { jsonBytes, type Logger, packageRoot } from '#kit';
import type { HeldLease } from '../../coordinator/lease.ts';
import { failure, type LocalTools, type LocalToolsSetup, type ToolResult, typedTool } from '../local-tool.ts';
import { unpackFiles } from './archive.ts';
import { changesBetween } from './changes.ts';
import { MissionCopy } from './mission-copy.ts';
import { findSandbox, runInSandbox, type Sandbox } from './sandbox.ts';
import { mountsHiding } from './sandbox-command.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;
/** The size limit of a command's list of changed files, which must share one 1 MB NATS message with its outcome. */
const MAX_CHANGE_LIST_BYTES = 768 * 1024;
const MAX_REFUSALS_SHOWN = 10;

const DESCRIPTION = `Runs a bash command in ${MISSION_FOLDER}, which holds the mission's files. There is no network. Changes to regular files there are saved. Nothing else lasts from one command to the next: no process, variable, permission or empty folder.`;

const inputSchema = z.object({
  command: filledTextSchema(MAX_BRIEF_CHARS).refine((text) => !text.includes('\0'), 'must not hold a NUL'),
  timeout: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_MS)
    .optional()
    .describe(`In ms; ${DEFAULT_TIMEOUT_MS}, if left out.`),
});

const sandboxes = new Map<string, Promise<Result<Sandbox>>>();

/** Provides the `Bash` tool, or no tool at all on a host where commands cannot be sandboxed. */
export async function openShell(setup: LocalToolsSetup, held: HeldLease): Promise<LocalTools> {
  const sandbox = await sandboxFor(setup, held.bus.log);
  if (!sandbox.ok) return { tools: [] };
  const copy = new MissionCopy(held);
  const run = async ({ command, timeout }: z.infer<typeof inputSchema>): Promise<ToolResult> => {
    const files = await copy.read();
    const timeoutMs = timeout ?? DEFAULT_TIMEOUT_MS;
    const result = await runInSandbox(sandbox.value, { command, files, timeoutMs, signal: held.signal });
    const ending =
      'failure' in result
        ? failure(`The command ${result.failure}. None of its changes was saved.`)
        : await save(files, result, copy);
    const text = [result.output.trimEnd(), ending.text].join('\n').replace(/^\n/, '');
    return { ...ending, text, subject: command };
  };
  return { tools: [{ ...typedTool('Bash', DESCRIPTION, inputSchema, run), isSequential: true }] };
}

/** The sandbox for this setup, or why there is none. Cached, so that it is probed, and a problem logged, only once. */
function sandboxFor({ folder, hostEnv }: LocalToolsSetup, log: Logger): Promise<Result<Sandbox>> {
  const { data, cache } = envPaths('agora', { suffix: '' });
  const { AGORA_HOME = data, AGORA_TOOLS = cache, HOME = homedir(), PATH } = hostEnv;
  const mounts = mountsHiding([packageRoot, folder, process.cwd(), AGORA_HOME, AGORA_TOOLS, HOME]);
  const key = JSON.stringify([mounts, PATH]);
  const sandbox =
    sandboxes.get(key) ??
    findSandbox(mounts, PATH).then((found) => {
      if (!found.ok) log.warn(`Squad agents get no shell on this runner. ${found.problem.detail}`);
      return found;
    });
  sandboxes.set(key, sandbox);
  return sandbox;
}

async function save(
  before: ReadonlyMap<string, Buffer>,
  { exitCode, archive, remarks }: { exitCode: number; archive: Buffer; remarks: string[] },
  copy: MissionCopy,
): Promise<ToolResult> {
  const exit = `Exit code ${exitCode}.`;
  const unsaved = (why: string): ToolResult => failure(`${exit} None of its changes was saved: ${why}.`);
  const after = await unpackFiles(archive, MAX_MISSION_FILES);
  if (!after) return unsaved(`a mission may have at most ${MAX_MISSION_FILES} files`);
  const { written, deleted, refusals } = changesBetween(before, after);
  if ([...written.values()].reduce((sum, bytes) => sum + bytes.length, 0) > MAX_MISSION_BYTES) {
    return unsaved(`a mission's files may hold at most ${MAX_MISSION_BYTES} bytes`);
  }
  const staged = await copy.stage(written);
  const removed = copy.versionsOf(deleted);
  if (jsonBytes([staged, removed]) > MAX_CHANGE_LIST_BYTES) {
    return unsaved('it changed too many files at once');
  }
  // `remarks` are tar's warnings about files that it cannot archive, such as sockets.
  const notes = [...refusals, ...remarks.map((remark) => `Not saved: ${excerpt(remark, MAX_NOTE_CHARS)}`)];
  const lines = [
    exit,
    ...(written.size > 0 ? [`Wrote ${excerpt([...written.keys()].join(', '), MAX_NOTE_CHARS / 2)}.`] : []),
    ...(deleted.length > 0 ? [`Deleted ${excerpt(deleted.join(', '), MAX_NOTE_CHARS / 2)}.`] : []),
    ...notes.slice(0, MAX_REFUSALS_SHOWN),
    ...(notes.length > MAX_REFUSALS_SHOWN
      ? [`And ${notes.length - MAX_REFUSALS_SHOWN} more like these.`]
      : []),
  ];
  return { text: lines.join('\n'), isError: exitCode !== 0, written: staged, deleted: removed };
}
