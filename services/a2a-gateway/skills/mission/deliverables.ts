/** Builds a mission task's final report, with the mission's result and the files that the squad wrote. */
import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import {
  accept,
  LIST_FILES,
  MISSION_FILES,
  type Mission,
  type MissionFile,
  type Result,
  spendingSchema,
  USER,
} from '#contracts';
import { ask, type Bus, fetchFile } from '#kit';
import type { Artifact, Report } from '../../skill.ts';
import { textAndData } from '../parts.ts';

const MAX_FILES = 50;
const MAX_FILES_BYTES = 4 * 1024 * 1024;
const FILES_PER_PAGE = 1000;

/** Media types by file extension. Other text, HTML included, is text/plain, so that no client runs what an agent wrote. */
const MEDIA_TYPES: Record<string, string> = {
  '.md': 'text/markdown',
  '.csv': 'text/csv',
  '.json': 'application/json',
};

export async function endOf(bus: Bus, mission: Mission): Promise<Result<Report>> {
  const { missionId, status, result } = mission;
  const written = await writtenFiles(bus, missionId);
  if (!written.ok) return written;
  const artifacts: Artifact[] = [];
  const leftOut: string[] = [];
  let bytesLeft = MAX_FILES_BYTES;
  for (const file of written.value) {
    if (artifacts.length === MAX_FILES || file.size > bytesLeft) {
      leftOut.push(file.path);
      continue;
    }
    const bytes = await fetchFile(bus, MISSION_FILES, missionId, file);
    if (!bytes.ok) return bytes;
    bytesLeft -= file.size;
    artifacts.push(artifactOf(file.path, bytes.value));
  }
  const files = artifacts.map(({ name }) => name);
  const lines = [status === 'cancelled' ? 'The mission was cancelled.' : `The mission has ${status}.`];
  if (status === 'failed' && result) lines.push(result);
  if (leftOut.length > 0) {
    lines.push(
      `${leftOut.length} files are too large or too many to attach. GET /api/missions/${missionId}/files has them.`,
    );
  }
  if (status === 'completed') {
    artifacts.unshift({ id: 'result', name: 'result', parts: [{ kind: 'text', text: result ?? '' }] });
  }
  return accept({
    state: status === 'completed' || status === 'failed' ? status : 'canceled',
    parts: textAndData(lines.join('\n'), {
      missionId,
      status,
      ...spendingSchema.parse(mission),
      files,
      leftOut,
    }),
    artifacts,
  });
}

async function writtenFiles(bus: Bus, missionId: string): Promise<Result<MissionFile[]>> {
  const files: MissionFile[] = [];
  let cursor: string | undefined;
  do {
    const page = await ask(bus, LIST_FILES, { missionId, limit: FILES_PER_PAGE, cursor });
    if (!page.ok) return page;
    files.push(...page.value.items.filter(({ updatedBy }) => updatedBy !== USER));
    cursor = page.value.nextCursor ?? undefined;
  } while (cursor);
  return accept(files);
}

function artifactOf(path: string, bytes: Buffer): Artifact {
  const mediaType = isUtf8(bytes) ? (MEDIA_TYPES[extname(path)] ?? 'text/plain') : 'application/octet-stream';
  const parts = [{ kind: 'file', name: path, mediaType, base64: bytes.toString('base64') } as const];
  return { id: `file:${path}`, name: path, parts };
}
