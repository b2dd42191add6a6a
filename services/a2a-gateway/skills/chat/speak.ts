/** The say, emote and whisper skills: send one message, and wait briefly for replies. */
import { z } from 'zod';
import { accept, type ChatMessage, type Result, refuse } from '#contracts';
import { childController } from '#kit';
import {
  type FoundMember,
  type ReceivedMessage,
  type RoomSnapshot,
  roomSnapshotSchema,
  type Speech,
} from '../../rooms/requests.ts';
import { giveUp } from '../lifecycle.ts';
import { textAndData } from '../parts.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { dataOf, lineOf, locationOf } from './format.ts';
import { ChatSession } from './session.ts';

const MAX_SPECTATED_MESSAGES = 10;

type Kind = Speech['type'];
type Request = RequestOf<'say'>;

const memorySchema = z.object({
  triedAt: z.number(),
  said: z.object({ scene: roomSnapshotSchema, endsAt: z.number() }).optional(),
});
type Said = NonNullable<z.infer<typeof memorySchema>['said']>;

export async function speak(run: Run, type: Kind, request: Request): Promise<void> {
  const session = new ChatSession(run, request);
  const memory = memorySchema.safeParse(run.task.memory).data;
  const before = memory?.said ? accept(memory.said.scene) : await findAddressee(session, type, request.to);
  if (!before.ok) return giveUp(run, before);
  const { found, others = [] } = before.value ?? {};

  const waiting = childController(run.stop);
  const spectated: ChatMessage[] = [];
  let spokenAt: string | undefined;
  // Most bots answer a whisper aloud in their own room, so follow the addressee as a spectator.
  if (found && type === 'whisper' && !others.some(({ id }) => id === found.id)) {
    await run.spectators.follow(run.task.caller.id, found.id, run.stop, (message) => {
      if (spectated.push(message) > MAX_SPECTATED_MESSAGES) spectated.shift();
      if (spokenAt !== undefined && message.timestamp >= spokenAt) waiting.abort();
    });
  }
  const said = memory?.said ? accept(memory.said) : await sendSpeech(run, session, type, request, found);
  if (!said.ok) return giveUp(run, said);
  const { scene: snapshot } = said.value;
  const since = snapshot.spoken?.timestamp ?? '';
  spokenAt = since;
  const aloud = (): ChatMessage[] => spectated.filter(({ timestamp }) => timestamp >= since);
  if (aloud().length > 0) waiting.abort();

  const heard = await repliesTo(session, said.value, waiting.signal);
  const replies = heard.length > 0 ? heard.map(({ message }) => message) : aloud();
  const text = replies.length > 0 ? replies.map(lineOf).join('\n') : noReplyText(type, snapshot);
  const data = { ...locationOf(snapshot), to: snapshot.found?.name, replies: replies.map(dataOf) };
  await session.finish(text, data, heard);
}

/** Finds the addressee, if there is one. Unless whispering, the context then moves to the addressee's room. */
async function findAddressee(
  session: ChatSession,
  type: Kind,
  to: string | undefined,
): Promise<Result<RoomSnapshot | null>> {
  if (to === undefined) return accept(null);
  const snapshot = await session.perform({ type: 'find', name: to });
  if (!snapshot.ok) return snapshot;
  const { found, others, name } = snapshot.value;
  if (found?.name === name) return refuse(400, `${name} is this context itself. Send from another one.`);
  if (!found || type === 'whisper' || others.some(({ id }) => id === found.id)) return snapshot;
  if (!found.roomId) {
    return refuse(
      409,
      `${found.name} is in another room, and this Playground does not say which. /join it first.`,
    );
  }
  const went = await session.perform({ type: 'go', room: found.roomId });
  return went.ok ? accept({ ...went.value, found }) : went;
}

async function sendSpeech(
  { task, config }: Run,
  session: ChatSession,
  type: Kind,
  { text, seconds, to }: Request,
  found: FoundMember | undefined,
): Promise<Result<Said>> {
  const earlier = memorySchema.safeParse(task.memory).data?.triedAt;
  const triedAt = earlier ?? Date.now();
  // Store the time before speaking, so that a rerun checks the room's history and does not speak twice.
  await task.report({ state: 'working', memory: { triedAt } });
  if (task.cancelled.aborted) return refuse(409, 'The task was cancelled.');
  // Address by name unless the caller gave an id, so that the playground can refuse a name that has a new owner.
  const target = to === found?.id ? to : found?.name;
  const acted = await session.perform({ type, content: text, target, triedAt: earlier ?? null });
  if (!acted.ok) return acted;
  const snapshot = { ...acted.value, found };
  const roomMs = snapshot.mayBeAnswered ? config.AGORA_A2A_REPLY_MS : 0;
  const usualMs = found ? config.AGORA_A2A_ANSWER_MS : roomMs;
  const waitMs = seconds === undefined ? usualMs : seconds * 1000;
  const said = { scene: snapshot, endsAt: Date.now() + waitMs };
  if (waitMs > 0) {
    await task.report({
      parts: textAndData('Waiting for a reply.', locationOf(snapshot)),
      memory: { triedAt, said },
    });
  }
  return accept(said);
}

/** Waits for the first replies. If the message had an addressee, only that member's messages count. */
async function repliesTo(
  session: ChatSession,
  { scene: snapshot, endsAt }: Said,
  signal: AbortSignal,
): Promise<ReceivedMessage[]> {
  const { spoken, found } = snapshot;
  const echoSeq = spoken?.seq ?? 0;
  // Sequence order is unreliable before our own message's echo, or for messages from history. Use timestamps then.
  const isLater = ({ seq, isLate, message }: ReceivedMessage): boolean =>
    !(isLate || spoken?.seq === 0 || seq <= echoSeq) || message.timestamp >= (spoken?.timestamp ?? '');
  const isReply = (heard: ReceivedMessage): boolean =>
    isLater(heard) && heard.message.type !== 'system' && (!found || heard.message.agentId === found.id);
  // Read from the start of the buffer, because a quick whispered reply can arrive before our own message's echo.
  let afterSeq = 0;
  for (;;) {
    const until = signal.aborted ? 0 : endsAt;
    const page = await session.poll({ afterSeq, onlyUnread: false }, until, signal);
    const replies = page?.heard.filter(isReply) ?? [];
    if (!page || replies.length > 0 || Date.now() >= until) return replies;
    afterSeq = page.heard.at(-1)?.seq ?? afterSeq;
  }
}

function noReplyText(type: Kind, { name, room, others, found }: RoomSnapshot): string {
  const later = 'Send /listen in this context to hear what comes later.';
  if (found && type === 'whisper') {
    const hint =
      'Some members react only to what is said aloud: send /say TEXT to its own endpoint for that.';
    return `${found.name} was sent your whisper, and has not answered. ${later} ${hint}`;
  }
  const silence =
    others.length > 0 ? `${found?.name ?? 'The room'} has not replied.` : 'Nobody else is here.';
  return `You spoke in ${room.name}, as ${name}. ${silence} ${later}`;
}
