/** A mission's files: a record for each path, and its bytes in chunks that are named by their hash. */
import { createHash } from 'node:crypto';
import { isEqual } from 'es-toolkit';
import { Binary, type ClientSession } from 'mongodb';
import {
  accept,
  CHUNK_BYTES,
  type FileContent,
  HOW_TO_REPLACE,
  missionPath,
  REPLACES_FILES,
  type Result,
  refuse,
  USER,
} from '#contracts';
import { filePath, refusalOfFiles } from '../rules/files.ts';
import type { FileRecord } from '../rules/records.ts';
import { later, listed, nameOf, nextOrdinal } from '../rules/squad.ts';
import type { Collections } from './collections.ts';
import { logChanges } from './file-versions.ts';
import type { Transaction } from './missions.ts';

/** How long a chunk that no file uses is kept: time for an upload to be attached, or an old version to be read. */
const KEEP_UNUSED_CHUNKS_MS = 3_600_000;

/** The collections, with a session if the caller is inside a transaction. */
export interface DbSession {
  db: Collections;
  session?: ClientSession;
}

export async function putChunk(
  { db, session }: DbSession,
  missionId: string,
  bytes: Buffer,
): Promise<string> {
  const hash = createHash('sha256').update(bytes).digest('hex');
  const expiresAt = new Date(Date.now() + KEEP_UNUSED_CHUNKS_MS);
  const chunk = { size: bytes.length, data: new Binary(bytes), expiresAt };
  await db.chunks.updateOne(
    { missionId, hash, expiresAt: { $exists: true } },
    { $set: { expiresAt } },
    { session },
  );
  await db.chunks.updateOne({ missionId, hash }, { $setOnInsert: chunk }, { session, upsert: true });
  return hash;
}

export async function readChunk(
  { db, session }: DbSession,
  missionId: string,
  hash: string,
): Promise<Result<Buffer>> {
  const chunk = await db.chunks.findOne({ missionId, hash }, { session });
  return chunk ? accept(Buffer.from(chunk.data.value())) : refuse(404, 'That version of the file is gone.');
}

export function listFiles({ db, session }: DbSession, missionId: string): Promise<FileRecord[]> {
  return db.files.find({ missionId }, { session, sort: { path: 1 } }).toArray();
}

export async function findFile(
  access: DbSession,
  missionId: string,
  given: string,
): Promise<Result<FileRecord>> {
  const path = missionPath(given);
  if (!path.ok) return path;
  const file = await access.db.files.findOne({ missionId, path: path.value }, { session: access.session });
  if (file) return accept(file);
  const paths = (await listFiles(access, missionId)).map((each) => JSON.stringify(each.path));
  return refuse(
    404,
    `There is no file ${JSON.stringify(path.value)}. The mission's files are: ${listed(paths)}.`,
  );
}

export async function readBytes(
  access: DbSession,
  { missionId, chunks }: Pick<FileRecord, 'missionId' | 'chunks'>,
): Promise<Result<Buffer>> {
  const parts: Buffer[] = [];
  for (const hash of chunks) {
    const part = await readChunk(access, missionId, hash);
    if (!part.ok) return part;
    parts.push(part.value);
  }
  return accept(Buffer.concat(parts));
}

/** Stores bytes as chunks, and returns their hashes. The chunks expire unless a file comes to use them. */
export async function putBytes(tx: Transaction, bytes: Buffer): Promise<string[]> {
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    chunks.push(await putChunk(tx, tx.squad.mission.missionId, bytes.subarray(at, at + CHUNK_BYTES)));
  }
  return chunks;
}

/** Adds the user's files. An upload that would replace different content is refused unless `mayReplace` is set. */
export async function uploadFiles(
  tx: Transaction,
  files: readonly FileContent[],
  mayReplace = false,
): Promise<Result<null>> {
  const given = new Map(files.map(({ path, chunks }) => [path, chunks]));
  const replaced = (await listFiles(tx, tx.squad.mission.missionId))
    .filter(({ path, chunks }) => given.has(path) && !isEqual(given.get(path), chunks))
    .map(({ path, updatedBy }) => `${JSON.stringify(path)} (last written by ${nameOf(tx.squad, updatedBy)})`);
  return replaced.length > 0 && !mayReplace
    ? refuse(409, `${REPLACES_FILES} ${listed(replaced)}. ${HOW_TO_REPLACE}`)
    : changeFiles(tx, USER, files);
}

/** Writes and deletes files, all or nothing: every check is made before the first write. */
export async function changeFiles(
  tx: Transaction,
  updatedBy: string,
  contents: readonly FileContent[],
  deleted: readonly string[] = [],
): Promise<Result<null>> {
  if (contents.length + deleted.length === 0) return accept(null);
  const { db, session, squad } = tx;
  const { missionId } = squad.mission;
  const written = await recordsOf(tx, updatedBy, contents);
  if (!written.ok) return written;
  const touched = [...deleted, ...written.value.map(({ path }) => path)];
  const existing = await listFiles(tx, missionId);
  const files = [...existing.filter(({ path }) => !touched.includes(path)), ...written.value];
  const refusal = refusalOfFiles(files);
  if (refusal) return refusal;

  const used = new Set(files.flatMap(({ chunks }) => chunks));
  const unused = existing.flatMap(({ chunks }) => chunks).filter((hash) => !used.has(hash));
  const chunks = written.value.flatMap((file) => file.chunks);
  const expiresAt = later(squad, KEEP_UNUSED_CHUNKS_MS);
  await db.files.deleteMany({ missionId, path: { $in: touched } }, { session });
  if (written.value.length > 0) await db.files.insertMany(written.value, { session });
  await db.chunks.updateMany({ missionId, hash: { $in: chunks } }, { $unset: { expiresAt: 1 } }, { session });
  await db.chunks.updateMany({ missionId, hash: { $in: unused } }, { $set: { expiresAt } }, { session });
  await logChanges(tx, updatedBy, [...deleted.map((path) => ({ path, chunks: null })), ...written.value]);
  for (const { path, size } of [...deleted.map((path) => ({ path, size: null })), ...written.value]) {
    squad.events.push({ type: 'agora.squad.file_changed', data: { path, size } });
  }
  return accept(null);
}

async function recordsOf(
  { db, session, squad }: Transaction,
  updatedBy: string,
  contents: readonly FileContent[],
): Promise<Result<FileRecord[]>> {
  const { missionId } = squad.mission;
  const hashes = contents.flatMap(({ chunks }) => chunks);
  const found = db.chunks.find({ missionId, hash: { $in: hashes } }, { session, projection: { data: 0 } });
  const sizes = new Map((await found.toArray()).map(({ hash, size }) => [hash, size]));
  const records: FileRecord[] = [];
  for (const { path: given, chunks } of contents) {
    const path = filePath(given);
    if (!path.ok) return path;
    const size = chunks.reduce((sum, hash) => sum + (sizes.get(hash) ?? Number.NaN), 0);
    if (Number.isNaN(size))
      return refuse(400, `The upload of ${JSON.stringify(given)} has expired. Send it again.`);
    const stamp = { updatedBy, updatedAt: squad.now, ordinal: nextOrdinal(squad) };
    records.push({ missionId, path: path.value, chunks, size, ...stamp });
  }
  return accept(records);
}
