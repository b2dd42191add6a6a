import type { ToolOutcome } from '#contracts';
import type { AgentRecord } from '../rules/records.ts';
import type { Transaction } from '../store/missions.ts';

export async function recordedOutcome(
  { db, session }: Transaction,
  { agentId, epoch }: AgentRecord,
  callId: string,
): Promise<ToolOutcome | null> {
  const effect = await db.effects.findOne({ actor: agentId, callId }, { session });
  if (!effect?.outcome) return null;
  // Keep `endsTurn` only if the outcome was recorded in this turn, so that a repeated call cannot end a later turn too.
  return { ...effect.outcome, endsTurn: effect.outcome.endsTurn && effect.epoch === epoch };
}

export async function recordOutcome(
  { db, session }: Transaction,
  { agentId, epoch }: AgentRecord,
  callId: string,
  outcome: ToolOutcome,
): Promise<void> {
  await db.effects.insertOne({ actor: agentId, callId, epoch, outcome }, { session });
}

/** Records that a call is about to run, with the outcome to give if it never finishes. False if already recorded. */
export async function recordIntent(
  { db, session }: Transaction,
  { agentId, epoch }: AgentRecord,
  callId: string,
  outcome: ToolOutcome,
): Promise<boolean> {
  const intent = { $setOnInsert: { epoch, outcome, isIntent: true as const } };
  const key = { actor: agentId, callId };
  return (await db.effects.updateOne(key, intent, { session, upsert: true })).upsertedCount > 0;
}

/** Deletes the call's intent, so that its real outcome can be recorded. False if the call has no intent. */
export async function dropIntent(
  { db, session }: Transaction,
  { agentId }: AgentRecord,
  callId: string,
): Promise<boolean> {
  const intent = { actor: agentId, callId, isIntent: true } as const;
  return (await db.effects.deleteOne(intent, { session })).deletedCount > 0;
}
