import { z } from 'zod';
import { isSameMessage } from '../../rooms/message-buffer.ts';
import { heardSchema } from '../../rooms/requests.ts';
import { told } from '../parts.ts';
import { giveUp } from '../lifecycle.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { Visit } from './session.ts';
import { dataOf, lineOf, whereabouts } from './format.ts';

const DEFAULT_WAIT_MS = 10_000;
/** Without `seconds`, listening ends once the room has been quiet for this long after a message. */
const LULL_MS = 1000;
/** The rest stay for the next `listen`. */
const MAX_MESSAGES = 50;

const memorySchema = z.object({ endsAt: z.number(), heard: z.array(heardSchema), dropped: z.int() });

export async function listen(run: Run, { seconds, ...profile }: RequestOf<'listen'>): Promise<void> {
  const { task, stop } = run;
  const visit = new Visit(run, profile);
  const scene = await visit.act({ type: 'look' });
  if (!scene.ok) return giveUp(run, scene);
  const { name, room } = scene.value;
  const waitMs = seconds === undefined ? DEFAULT_WAIT_MS : seconds * 1000;
  const memory = memorySchema.safeParse(task.memory).data ?? {
    endsAt: Date.now() + waitMs,
    heard: [],
    dropped: 0,
  };
  const { heard, endsAt } = memory;
  const listening = told(`You are ${name}, listening in ${room.name}.`, whereabouts(scene.value));
  await task.report({ state: 'working', parts: listening, memory });

  while (heard.length < MAX_MESSAGES && !stop.aborted) {
    const until = seconds === undefined && heard.length > 0 ? Math.min(endsAt, Date.now() + LULL_MS) : endsAt;
    const page = await visit.hear(
      { afterSeq: Math.max(0, ...heard.map(({ seq }) => seq)), onlyUnheard: true },
      until,
      stop,
    );
    if (!page) break;
    memory.dropped = page.dropped;
    for (const each of page.heard.slice(0, MAX_MESSAGES - heard.length)) {
      // A new holder catches up from the room's history, and may find what this task has told already.
      const twin = each.isLate ? heard.findIndex(({ message }) => isSameMessage(message, each.message)) : -1;
      if (twin >= 0) {
        heard[twin] = each;
        continue;
      }
      heard.push(each);
      await task.report({ parts: told(lineOf(each.message), dataOf(each.message)), memory });
    }
  }

  const messages = heard.map(({ message }) => message);
  const lines = messages.length > 0 ? messages.map(lineOf) : [`Nothing new was said in ${room.name}.`];
  if (memory.dropped > 0) lines.unshift(`(${memory.dropped} older messages were not kept.)`);
  const data = { ...whereabouts(scene.value), messages: messages.map(dataOf), dropped: memory.dropped };
  await visit.finish(lines.join('\n'), data, heard);
}
