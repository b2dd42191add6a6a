import { accept, prioritySchema, type Result, refuse, type SquadToolInput, USER } from '#contracts';
import type { AgentRecord, MessageRecord } from './records.ts';
import { agentById, findAgent, isLive, nextOrdinal, type Squad } from './squad.ts';

export type NewMessage = Pick<MessageRecord, 'fromAgent' | 'toAgent' | 'type' | 'content'> &
  Partial<Pick<MessageRecord, 'priority' | 'threadId' | 'shows'>>;

/** Adds a message to the mission's mail, and flags its recipient as having new mail, which wakes a waiting agent. */
export function post(squad: Squad, mail: NewMessage): MessageRecord {
  const { priority = 'normal', threadId } = mail;
  const messageId = squad.newId();
  const message = {
    ...mail,
    messageId,
    missionId: squad.mission.missionId,
    threadId: threadId || messageId,
    priority,
    readAt: null,
    createdAt: squad.now,
    ordinal: nextOrdinal(squad),
    rank: prioritySchema.options.indexOf(priority),
    announcedIn: null,
    isReadUnsettled: false,
  };
  squad.sent.push(message);
  const recipient = agentById(squad, mail.toAgent);
  if (recipient) recipient.hasNews = true;
  return message;
}

export function sendMail(
  squad: Squad,
  sender: AgentRecord,
  { to, type = 'status', ...mail }: SquadToolInput<'sendMessage'>,
): Result<MessageRecord> {
  const address = addressOf(squad, to);
  if (!address.ok) return address;
  if (sender.turn && address.value !== USER) sender.turn.hasSentMail = true;
  return accept(post(squad, { ...mail, type, fromAgent: sender.agentId, toAgent: address.value }));
}

function addressOf(squad: Squad, to: string): Result<string> {
  if (to.trim().toLowerCase() === USER) return accept(USER);
  const found = findAgent(squad, to, [USER]);
  if (!found.ok) return found;
  const { name, agentId, outside } = found.value;
  if (isLive(found.value)) return accept(agentId);
  const remedy = outside ? '' : ' Assigning it a task sets it to work again.';
  return refuse(409, `${name} has finished, and reads no mail.${remedy}`);
}

/** If the mail carries a task or an amendment, records that the reader has now seen that version. */
export function markVersionSeen(squad: Squad, reader: AgentRecord, { shows }: MessageRecord): void {
  if (!shows) return;
  if ('goalVersion' in shows) {
    // Advance only to the very next version of the goal: an amendment adds to those before it, so none may be skipped.
    if (shows.goalVersion === reader.seenGoalVersion + 1) reader.seenGoalVersion = shows.goalVersion;
    return;
  }
  const task = squad.tasks.find(({ taskId }) => taskId === shows.taskId);
  if (task?.assignedTo === reader.agentId) task.seenVersion = Math.max(task.seenVersion, shows.version);
}
