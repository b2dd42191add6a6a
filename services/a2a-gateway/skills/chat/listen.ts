import { z } from 'zod';
import { isSameMessage } from '../../rooms/message-buffer.ts';
import { receivedMessageSchema } from '../../rooms/requests.ts';
import { giveUp } from '../lifecycle.ts';
import { textAndData } from '../parts.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { dataOf, lineOf, locationOf } from './format.ts';
import { ChatSession } from './session.ts';

const DEFAULT_WAIT_MS = 10_000;
/** A `listen` without `seconds` ends once the room has been quiet for this long after a message. */
const QUIET_PERIOD_MS = 1000;
/** The most messages that one `listen` returns. Any others stay unread for the next `listen`. */
const MAX_MESSAGES = 50;

const memorySchema = z.object({
  endsAt: z.number(),
  heard: z.array(receivedMessageSchema),
  dropped: z.int(),
});

export async function listen(run: Run, { seconds, ...profile }: RequestOf<'listen'>): Promise<void> {
  const { task, stop } = run;
  const session = new ChatSession(run, profile);
  const snapshot = await session.perform({ type: 'look' });
  if (!snapshot.ok) return giveUp(run, snapshot);
  const { name, room } = snapshot.value;
  const waitMs = seconds === undefined ? DEFAULT_WAIT_MS : seconds * 1000;
  const memory = memorySchema.safeParse(task.memory).data ?? {
    endsAt: Date.now() + waitMs,
    heard: [],
    dropped: 0,
  };
  const { heard, endsAt } = memory;
  const listening = textAndData(`You are ${name}, listening in ${room.name}.`, locationOf(snapshot.value));
  await task.report({ state: 'working', parts: listening, memory });

  while (heard.length < MAX_MESSAGES && !stop.aborted) {
    const until =
      seconds === undefined && heard.length > 0 ? Math.min(endsAt, Date.now() + QUIET_PERIOD_MS) : endsAt;
    const page = await session.poll(
      { afterSeq: Math.max(0, ...heard.map(({ seq }) => seq)), onlyUnread: true },
      until,
      stop,
    );
    if (!page) break;
    memory.dropped = page.dropped;
    for (const each of page.heard.slice(0, MAX_MESSAGES - heard.length)) {
      // After a takeover, the new replica reloads the room's history, which may repeat a message already reported.
      const duplicate = each.isLate
        ? heard.findIndex(({ message }) => isSameMessage(message, each.message))
        : -1;
      if (duplicate >= 0) {
        heard[duplicate] = each;
        continue;
      }
      heard.push(each);
      await task.report({ parts: textAndData(lineOf(each.message), dataOf(each.message)), memory });
    }
  }

  const messages = heard.map(({ message }) => message);
  const lines = messages.length > 0 ? messages.map(lineOf) : [`Nothing new was said in ${room.name}.`];
  if (memory.dropped > 0) lines.unshift(`(${memory.dropped} older messages were not kept.)`);
  const data = { ...locationOf(snapshot.value), messages: messages.map(dataOf), dropped: memory.dropped };
  await session.finish(lines.join('\n'), data, heard);
}
