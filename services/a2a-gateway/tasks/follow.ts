/** Waiting for a task is only reading its events, so any replica can, and leaving changes nothing. */
import { childController } from '#kit';
import type { Call } from '../core.ts';
import { refusalError } from '../errors.ts';
import { Wakeup } from '../notifications.ts';
import type { EventRow, TaskRow } from '../store/tables.ts';
import { isFinal, readUpdates } from './events.ts';
import type { Receipt } from './receive.ts';

/** For when a hint is lost. */
const POLL_EVERY_MS = 2000;

/**
 * The updates since the row was read, up to a final state, or a pause once the message at `messageSeq` has been
 * handled. Earlier pauses answer other messages, and are left out. Throws if the call's signal aborts first.
 */
export async function* followTask(call: Call, task: TaskRow, messageSeq = 0): AsyncGenerator<EventRow> {
  const { store, notifications } = call.core;
  const following = childController(call.signal);
  const wakeup = new Wakeup();
  notifications.listen(task.id, following.signal, () => wakeup.wake());
  try {
    for (let seq = task.last_seq; !following.signal.aborted; ) {
      const updates = await readUpdates(await store.open(), task.id, seq);
      for (const update of updates) {
        seq = update.seq;
        const isPause = update.kind === 'status' && update.key === 'input-required';
        if (isPause && update.handled_seq < messageSeq) continue;
        yield update;
        if (isPause || (update.kind === 'status' && isFinal(update.key))) return;
      }
      if (updates.length === 0) await wakeup.wait(POLL_EVERY_MS, following.signal);
    }
  } finally {
    following.abort();
  }
  throw refusalError({
    status: 503,
    detail: `Task ${task.id} goes on. Subscribe to it, or send the same again.`,
  });
}

/** The updates that a sender has yet to see. A retry of a message that has had its answer has none. */
export async function* followReceipt(call: Call, { task, seq }: Receipt): AsyncGenerator<EventRow> {
  const isAnswered = isFinal(task.state) || (task.state === 'input-required' && task.handled_seq >= seq);
  if (!isAnswered) yield* followTask(call, task, seq);
}

/** The place of the event that answers the message. */
export async function awaitAnswer(call: Call, receipt: Receipt): Promise<number> {
  let seq = receipt.task.last_seq;
  for await (const update of followReceipt(call, receipt)) seq = update.seq;
  return seq;
}
