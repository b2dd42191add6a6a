/** Waits for a task by reading its stored events, so any replica can serve a client, and a disconnect is harmless. */
import { childController } from '#kit';
import type { Call } from '../core.ts';
import { refusalError } from '../errors.ts';
import { Wakeup } from '../notifications.ts';
import type { EventRow, TaskRow } from '../store/tables.ts';
import { isFinal, readUpdates } from './events.ts';
import type { Receipt } from './receive.ts';

/** The polling interval, in case a notification is lost. */
const POLL_EVERY_MS = 2000;

/**
 * Yields the updates after `task.last_seq`. Ends at a final state, or at an input-required state reached after the
 * message at `messageSeq` was handled. Earlier input-required states are skipped. Throws if the call is aborted.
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

/** Yields the updates that follow a sent message. Yields none for a retry of a message that is already answered. */
export async function* followReceipt(call: Call, { task, seq }: Receipt): AsyncGenerator<EventRow> {
  const isAnswered = isFinal(task.state) || (task.state === 'input-required' && task.handled_seq >= seq);
  if (!isAnswered) yield* followTask(call, task, seq);
}

/** Waits for the answer to a message, and returns the sequence number of the answering event. */
export async function awaitAnswer(call: Call, receipt: Receipt): Promise<number> {
  let seq = receipt.task.last_seq;
  for await (const update of followReceipt(call, receipt)) seq = update.seq;
  return seq;
}
