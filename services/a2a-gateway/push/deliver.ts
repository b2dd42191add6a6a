/** Makes one attempt to deliver a webhook's next update. */

import { TaskPushNotificationConfig } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import { V1PushNotificationSerializer } from '@a2a-js/sdk/server';
import { exponentialBackoffMs } from '#contracts';
import { type PublicRequest, publicFetch } from '#kit';
import type { Core } from '../core.ts';
import { type Database, type EventRow, fromNow, type TaskRow, type WebhookRow } from '../store/tables.ts';
import { isFinal, readUpdates } from '../tasks/events.ts';
import { readSnapshot, toStreamItem } from '../tasks/snapshot.ts';
import { webhookNetwork } from '../tasks/webhooks.ts';

export const DELIVERY_TIMEOUT_MS = 10_000;
export const MAX_ATTEMPTS = 12;
const MAX_ANSWER_BYTES = 1024;

export async function deliverNext(core: Core, webhook: WebhookRow, signal: AbortSignal): Promise<void> {
  const db = await core.store.open();
  const task = await db.selectFrom('tasks').selectAll().where('id', '=', webhook.task_id).executeTakeFirst();
  if (!task) return;
  const advance = async (delivered_seq: number, failures = 0, waitMs = 0): Promise<void> => {
    const isDone = isFinal(task.state) && delivered_seq >= task.last_seq;
    await db
      .updateTable('webhooks')
      .set({ delivered_seq, failures, due_at: isDone ? null : fromNow(waitMs) })
      .where('task_id', '=', task.id)
      .where('id', '=', webhook.id)
      .where('epoch', '=', webhook.epoch)
      .execute();
  };
  const [update] = await readUpdates(db, task.id, webhook.delivered_seq);
  if (!update) return advance(task.last_seq);

  const request = await requestFor(db, webhook, task, update);
  const answer = await publicFetch({ ...request, signal }, webhookNetwork(core, webhook.origin));
  if (answer.ok && answer.value.status >= 200 && answer.value.status < 300) return advance(update.seq);
  if (signal.aborted) return advance(webhook.delivered_seq, webhook.failures);

  const failures = webhook.failures + 1;
  const isForbidden = !answer.ok && answer.problem.status !== 503;
  if (failures < MAX_ATTEMPTS && !isForbidden) {
    return advance(
      webhook.delivered_seq,
      failures,
      exponentialBackoffMs(failures, core.config.AGORA_WEBHOOK_RETRY_MS),
    );
  }
  const cause = answer.ok ? `It answered ${answer.value.status}.` : answer.problem.detail;
  core.log.warn({ task: task.id }, `Gave up on an update for a webhook. ${cause}`);
  // Give up on this update, and skip the other pending ones except the latest, which may be the task's final state.
  return advance(Math.max(update.seq, task.last_seq - 1));
}

/** Builds a delivery's HTTP request. A 1.0 webhook gets the update, and a 0.3 webhook the whole task as it was after it. */
async function requestFor(
  db: Database,
  webhook: WebhookRow,
  task: TaskRow,
  update: EventRow,
): Promise<PublicRequest> {
  const { url, token, authentication } = TaskPushNotificationConfig.fromJSON(webhook.config);
  const item = toStreamItem(task, update);
  const { body, contentType } =
    webhook.version === '1.0'
      ? new V1PushNotificationSerializer().serialize(item)
      : new V03PushNotificationSerializer().serialize(
          item,
          await readSnapshot(db, task, { seq: update.seq }),
        );
  const headers = {
    'content-type': contentType,
    ...(token && { 'x-a2a-notification-token': token }),
    ...(authentication?.credentials && {
      authorization: `${authentication.scheme} ${authentication.credentials}`,
    }),
  };
  return { url, method: 'POST', headers, body, timeoutMs: DELIVERY_TIMEOUT_MS, maxBytes: MAX_ANSWER_BYTES };
}
