/** Tracks which mail an agent has been told of and which it has read, and undoes both for a turn that is cut short. */
import type { Filter } from 'mongodb';
import { COORDINATOR, PREVIEW_CHARS } from '#contracts';
import type { Inbox } from '../rules/packet.ts';
import type { AgentRecord, MessageRecord } from '../rules/records.ts';
import type { Transaction } from './missions.ts';

const MAX_NOTICES = 20;

/**
 * Returns a page of the agent's new mail or, with `all`, of all its unread mail, and marks new mail as announced.
 * Asking again with the same `step` gives the same new mail, so a retry loses none.
 */
export async function announce(
  tx: Transaction,
  agent: AgentRecord,
  step: string,
  which: 'new' | 'all',
  offset = 0,
): Promise<Inbox> {
  const { db, session } = tx;
  const unread = { toAgent: agent.agentId, readAt: null };
  const unannounced = { ...unread, announcedIn: null };
  if (agent.hasNews) await db.messages.updateMany(unannounced, { $set: { announcedIn: step } }, { session });
  agent.hasNews = false;
  const filter = which === 'all' ? unread : { ...unread, announcedIn: step };
  const messages = await db.messages
    .find(filter, { session, sort: { rank: 1, ordinal: 1 }, skip: offset, limit: MAX_NOTICES })
    .toArray();
  const count =
    offset === 0 && messages.length < MAX_NOTICES
      ? messages.length
      : await db.messages.countDocuments(filter, { session });
  // A short mail from the coordinator fits in its notice, so count it as read. Opening it would cost a model call.
  const reminders = messages.filter(
    ({ fromAgent, content }) => fromAgent === COORDINATOR && content.length <= PREVIEW_CHARS,
  );
  if (reminders.length > 0) {
    const filter = { messageId: { $in: reminders.map(({ messageId }) => messageId) } };
    await db.messages.updateMany(filter, { $set: { isReadUnsettled: true } }, { session });
  }
  return { messages, count };
}

export async function markRead(
  { db, session, squad }: Transaction,
  { agentId, steps }: AgentRecord,
  filter: Filter<MessageRecord>,
): Promise<void> {
  const read = { $set: { readAt: squad.now, isReadUnsettled: true, readAtStep: steps } };
  await db.messages.updateMany({ ...filter, toAgent: agentId, readAt: null }, read, { session });
}

export async function confirmReads(
  { db, session, squad }: Transaction,
  { agentId }: AgentRecord,
): Promise<void> {
  const settled = [{ $set: { isReadUnsettled: false, readAt: { $ifNull: ['$readAt', squad.now] } } }];
  await db.messages.updateMany({ toAgent: agentId, isReadUnsettled: true }, settled, { session });
}

/** Marks mail opened since the last model call as unread. The conversation restarts, so the model never sees it. */
export async function rollBackUnseenReads(
  { db, session }: Transaction,
  { agentId, steps }: AgentRecord,
): Promise<void> {
  await db.messages.updateMany(
    { toAgent: agentId, readAtStep: steps },
    { $set: { readAt: null } },
    { session },
  );
}

/** After a turn was cut short, makes the mail read in it, and unread mail, new again: the model may have seen none. */
export async function rollBackReads({ db, session }: Transaction, agent: AgentRecord): Promise<void> {
  const { matchedCount } = await db.messages.updateMany(
    { toAgent: agent.agentId, $or: [{ isReadUnsettled: true }, { readAt: null }] },
    { $set: { readAt: null, announcedIn: null, isReadUnsettled: false } },
    { session },
  );
  agent.hasNews = matchedCount > 0;
}
