/** Saves an agent's file changes, merging them with whatever others have changed since the agent read the files. */
import { isEqual } from 'es-toolkit';
import { accept, type Result, refuse } from '#contracts';
import { refusalToWrite } from '../rules/agents.ts';
import type { AgentRecord, Version } from '../rules/records.ts';
import { diffText, merged } from '../text/merge.ts';
import { noteOwnChanges, writersSince } from './file-versions.ts';
import { changeFiles, putBytes, readBytes } from './files.ts';
import type { Transaction } from './missions.ts';

/** The time allowed for merging all the files of one save, which blocks every other change to the mission. */
const MERGE_ALL_WITHIN_MS = 4000;
const MAX_NOTES = 3;

/** An agent's change to a file: `base` is the version that it started from, and `chunks` the version that it wrote. */
export interface FileChange {
  path: string;
  base: Version;
  chunks: Version;
}

/** Saves all the changes or none. Returns a note for the agent about the files that were merged, or ''. */
export async function saveChanges(
  tx: Transaction,
  agent: AgentRecord,
  changes: readonly FileChange[],
): Promise<Result<string>> {
  const refusal = refusalToWrite(tx.squad, agent);
  if (refusal) return refusal;
  if (changes.length === 0) return accept('');
  const filter = { missionId: agent.missionId, path: { $in: changes.map(({ path }) => path) } };
  const files = await tx.db.files.find(filter, { session: tx.session }).toArray();
  const versions = new Map(files.map(({ path, chunks }) => [path, chunks]));
  const deadline = Date.now() + MERGE_ALL_WITHIN_MS;
  const outcomes: { path: string; chunks: Version }[] = [];
  const notes: string[] = [];
  for (const change of changes) {
    const { path, base, chunks } = change;
    const current = versions.get(path) ?? null;
    if (isEqual(current, base)) {
      outcomes.push(change);
      continue;
    }
    if (Date.now() > deadline) return refuse(409, 'Too many of the files changed meanwhile. Try again.');
    const reconciled = await reconcile(tx, agent, { path, base, chunks }, current);
    if (!reconciled.ok) return reconciled;
    outcomes.push({ path, chunks: reconciled.value.chunks });
    notes.push(reconciled.value.note);
  }
  const written = outcomes.flatMap(({ path, chunks }) => (chunks ? { path, chunks } : []));
  const deleted = outcomes.flatMap(({ path, chunks }) => (!chunks && versions.has(path) ? path : []));
  const saved = await changeFiles(tx, agent.agentId, written, deleted);
  if (!saved.ok) return saved;
  await noteOwnChanges(tx, agent, changes);
  const more = notes.length - MAX_NOTES;
  const rest = more > 0 ? [`${more} more files were merged with others' changes.`] : [];
  return accept([...notes.slice(0, MAX_NOTES), ...rest].join('\n'));
}

async function reconcile(
  tx: Transaction,
  agent: AgentRecord,
  { path, base, chunks }: FileChange,
  current: Version,
): Promise<Result<{ chunks: Version; note: string }>> {
  const name = JSON.stringify(path);
  const writers = await writersSince(tx, agent, path, base);
  if (isEqual(current, chunks))
    return accept({ chunks, note: `The same change to ${name} had already been made by ${writers}.` });
  if (!current) {
    return refuse(
      409,
      `${name} was deleted by ${writers} meanwhile. To create it anew, Read it, then Write it.`,
    );
  }
  if (!base) {
    const from = writers === 'you' ? '' : `, written by ${writers}`;
    return refuse(409, `${name} already exists${from}, and you have not read it. Read it first.`);
  }
  // A version that was replaced over an hour ago is gone, and then nothing can be merged.
  const bytesOf = async (version: Version): Promise<Buffer | null> => {
    const read = version && (await readBytes(tx, { missionId: agent.missionId, chunks: version }));
    return read?.ok ? read.value : null;
  };
  const [before, theirs, ours] = [await bytesOf(base), await bytesOf(current), await bytesOf(chunks)];
  const diff = before && theirs && diffText(before, theirs);
  const news = `${name} was changed by ${writers} meanwhile${diff ? `:\n${diff}\n` : '. '}`;
  const both = before && theirs && ours && merged(before, theirs, ours);
  return both
    ? accept({ chunks: await putBytes(tx, both), note: `${news}Your change was merged with that.` })
    : refuse(409, `${news}Your change cannot be merged with that. Read the whole file again, and redo it.`);
}
