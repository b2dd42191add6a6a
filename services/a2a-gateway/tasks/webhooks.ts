/** The webhooks that callers register on their tasks. */
import { createHash } from 'node:crypto';
import { TaskPushNotificationConfig } from '@a2a-js/sdk';
import { accept, type Result, refuse } from '#contracts';
import { checkPublicUrl, type PublicNetwork } from '#kit';
import type { Call, Core } from '../core.ts';
import type { Database, TaskRow } from '../store/tables.ts';
import { isFinal, updateTask } from './events.ts';

export const MAX_WEBHOOKS_PER_TASK = 10;

export function webhookNetwork({ config, network }: Core, origin: string): Partial<PublicNetwork> {
  return { ...network, allow: config.AGORA_WEBHOOK_ALLOW, refusedOrigins: [origin] };
}

/** Refuses a URL on a private address. A host that does not resolve now is accepted, as each delivery checks again. */
export async function checkWebhook(call: Call, { url }: TaskPushNotificationConfig): Promise<Result<null>> {
  const checked = await checkPublicUrl(url, webhookNetwork(call.core, call.origin));
  if (checked.ok || checked.problem.status === 503) return accept(null);
  const remedy = checked.problem.status === 403 ? ' The operator can list hosts in AGORA_WEBHOOK_ALLOW.' : '';
  return refuse(400, `The webhook is refused. ${checked.problem.detail}${remedy}`);
}

/** Adds or replaces a checked webhook. The transaction must have locked the task. */
export async function saveWebhook(
  db: Database,
  { version, origin }: Call,
  task: TaskRow,
  given: TaskPushNotificationConfig,
): Promise<Result<TaskPushNotificationConfig>> {
  // Derive a missing id from the URL, so that sending the same URL with every message creates one webhook.
  const id = given.id || createHash('sha256').update(given.url).digest('hex').slice(0, 16);
  const others = (await readWebhooks(db, task)).filter((other) => other.id !== id);
  if (others.length >= MAX_WEBHOOKS_PER_TASK) {
    return refuse(400, `A task has at most ${MAX_WEBHOOKS_PER_TASK} webhooks. Delete one first.`);
  }
  const webhook = { ...given, id, taskId: task.id, tenant: '' };
  const config = JSON.stringify(TaskPushNotificationConfig.toJSON(webhook));
  // A webhook that is added after the task has ended still receives the final update.
  const delivered_seq = isFinal(task.state) ? task.last_seq - 1 : task.last_seq;
  await db
    .insertInto('webhooks')
    .values({ task_id: task.id, id, version, config, origin, delivered_seq })
    .onConflict((conflict) => conflict.columns(['task_id', 'id']).doUpdateSet({ version, config, origin }))
    .execute();
  await updateTask(db, task.id, { has_webhooks: true });
  return accept(webhook);
}

export async function readWebhooks(db: Database, task: TaskRow): Promise<TaskPushNotificationConfig[]> {
  const rows = await db
    .selectFrom('webhooks')
    .select('config')
    .where('task_id', '=', task.id)
    .orderBy('id')
    .execute();
  return rows.map(({ config }) => TaskPushNotificationConfig.fromJSON(config));
}

export async function deleteWebhook(db: Database, task: TaskRow, id: string): Promise<void> {
  await db.deleteFrom('webhooks').where('task_id', '=', task.id).where('id', '=', id).execute();
}
