import { accept, excerpt, PREVIEW_CHARS, type Result, refuse, USER } from '#contracts';
import { noteEffect } from '../rules/checkpoints.ts';
import { markVersionSeen, sendMail } from '../rules/mail.ts';
import type { Inbox } from '../rules/packet.ts';
import { ask } from '../rules/questions.ts';
import type { MessageRecord } from '../rules/records.ts';
import { later, nameOf, type Squad } from '../rules/squad.ts';
import { announce, confirmReads, markRead } from '../store/inbox.ts';
import { type Actions, offsetAfter, pageOf, type ToolResult } from './tool.ts';

const MAX_UNREAD = 500;
const MAX_LISTED_IN_THREAD = 30;

type Names = 'checkInbox' | 'readMessage' | 'sendMessage' | 'getThread' | 'waitForMail' | 'askUser';

export const MAIL_ACTIONS: Actions<Names> = {
  async checkInbox(tx, agent, { offset }): Promise<Result<ToolResult>> {
    if (agent.turn && agent.hasNews) agent.turn.hasUnseenMail = true;
    const inbox = await announce(tx, agent, 'checkInbox', 'all', offset);
    return accept({
      answer: inboxAnswer(tx.squad, inbox, offset),
      summary: `Checked its inbox: ${inbox.count} unread`,
    });
  },

  async readMessage(tx, agent, { messageId, offset }): Promise<Result<ToolResult>> {
    const { db, session, squad } = tx;
    const message = await db.messages.findOne({ messageId, ...seenBy(agent.agentId) }, { session });
    if (!message) return refuse(404, `You have no mail ${messageId}. checkInbox lists what is unread.`);
    await markRead(tx, agent, { messageId });
    markVersionSeen(squad, agent, message);
    if (agent.turn) agent.turn.hasUnseenMail = true;
    // Automatic checkpoints include the user's mail, so that it survives a restart of the conversation.
    if (message.fromAgent === USER && !message.readAt)
      noteEffect(agent, `Read the user's mail ${messageId}: ${message.content}`);
    const { fromAgent: from, toAgent: to, type, threadId, priority, createdAt } = message;
    const { text: content, ...rest } = pageOf(message.content, offset);
    const fromName = nameOf(squad, from);
    return accept({
      answer: { id: messageId, from, fromName, to, content, type, threadId, priority, createdAt, ...rest },
      summary: `Read mail from ${fromName}`,
    });
  },

  async sendMessage({ db, session, squad }, agent, input): Promise<Result<ToolResult>> {
    const sent = sendMail(squad, agent, input);
    if (!sent.ok) return sent;
    const { messageId, threadId, toAgent, content } = sent.value;
    const name = nameOf(squad, toAgent);
    const unread =
      toAgent === USER ? 0 : await db.messages.countDocuments({ toAgent, readAt: null }, { session });
    if (unread >= MAX_UNREAD)
      return refuse(429, `${name} has ${MAX_UNREAD} unread mails, and takes no more.`);
    const summary = `Mailed ${name}: ${excerpt(content, PREVIEW_CHARS)}`;
    return accept({ answer: { messageId, threadId }, summary, hasEffect: true });
  },

  async getThread(
    { db, session, squad },
    { agentId, missionId },
    { threadId, offset = 0 },
  ): Promise<Result<ToolResult>> {
    const filter = { missionId, threadId, ...seenBy(agentId) };
    const count = await db.messages.countDocuments(filter, { session });
    if (count === 0) return refuse(404, `You have no mail in a thread ${JSON.stringify(threadId)}.`);
    const options = { session, sort: { ordinal: -1 }, skip: offset, limit: MAX_LISTED_IN_THREAD } as const;
    const latest = await db.messages.find(filter, options).toArray();
    const messages = latest.reverse().map((message) => notificationOf(squad, message));
    const nextOffset = offsetAfter(offset, messages.length, count);
    return accept({ answer: { threadId, count, messages, nextOffset }, summary: 'Read a thread' });
  },

  async waitForMail(tx, agent, { timeoutSeconds }): Promise<Result<ToolResult>> {
    const { squad } = tx;
    // An outside worker has no turn whose end would confirm the mail that it read, so confirm that when it waits.
    if (agent.outside) await confirmReads(tx, agent);
    const inbox = await announce(tx, agent, squad.newId(), agent.outside ? 'all' : 'new');
    if (!agent.turn) return accept({ answer: inboxAnswer(squad, inbox), summary: '' });
    agent.turn.hasUnseenMail ||= inbox.count > 0;
    // Keep the turn going while the model has mail that it has not seen. `hasEffect` records this answer, because a
    // retry would find no new mail.
    if (agent.turn.hasUnseenMail)
      return accept({ answer: inboxAnswer(squad, inbox), summary: '', hasEffect: true });
    agent.wakeAt = timeoutSeconds === undefined ? null : later(squad, timeoutSeconds * 1000);
    return accept({ answer: { waiting: true }, summary: 'Waiting for mail', endsTurn: true });
  },

  askUser({ squad }, agent, { question }): Result<ToolResult> {
    const asked = ask(squad, agent, question);
    if (!asked.ok) return asked;
    const answer = { questionId: asked.value, note: 'The answer will come as mail.' };
    return accept({ answer, summary: `Asked the user: ${question}`, hasEffect: true, endsTurn: true });
  },
};

function seenBy(agentId: string): object {
  return { $or: [{ toAgent: agentId }, { fromAgent: agentId }] };
}

function inboxAnswer(squad: Squad, { count, messages }: Inbox, offset = 0): object {
  const notifications = messages.map((message) => notificationOf(squad, message));
  return { count, notifications, nextOffset: offsetAfter(offset, messages.length, count) };
}

function notificationOf(squad: Squad, message: MessageRecord): object {
  const { messageId: id, fromAgent, type, priority, content, createdAt: timestamp } = message;
  const preview = excerpt(content, PREVIEW_CHARS);
  return { id, from: nameOf(squad, fromAgent), type, priority, preview, timestamp };
}
