/** Delivers pending updates to webhooks. One replica at a time leases a webhook, which keeps its updates in order. */
import { countBy, pickBy } from 'es-toolkit';
import { sql } from 'kysely';
import type { Queue } from '#contracts';
import { messageOf, TaskGroup } from '#kit';
import type { Core } from '../core.ts';
import { type Database, fromNow, type WebhookRow } from '../store/tables.ts';
import { DELIVERY_TIMEOUT_MS, deliverNext } from './deliver.ts';

const MAX_DELIVERIES = 64;
/** The most deliveries in progress for one caller, so that its slow webhooks do not delay other callers'. */
const MAX_DELIVERIES_PER_CALLER = 8;
const LEASE_MS = DELIVERY_TIMEOUT_MS + 5000;
const POLL_EVERY_MS = 1000;

type LeasedWebhook = WebhookRow & { caller_id: string };

export async function keepDelivering(core: Core, signal: AbortSignal): Promise<void> {
  const { config, store, outbox, log } = core;
  const deliveries = new TaskGroup((error) =>
    log.warn(`Could not deliver to a webhook: ${messageOf(error)}`),
  );
  const underWay = new Set<LeasedWebhook>();
  while (!signal.aborted) {
    const counts = countBy([...underWay], ({ caller_id }) => caller_id);
    const busy = Object.keys(pickBy(counts, (count) => count >= MAX_DELIVERIES_PER_CALLER));
    const webhook =
      underWay.size < MAX_DELIVERIES &&
      (await store
        .open()
        .then((db) => leaseDueWebhook(db, busy))
        .catch((error) => log.debug(`Could not read the outbox: ${messageOf(error)}`)));
    if (!webhook) {
      await outbox.wait(Math.min(POLL_EVERY_MS, config.AGORA_WEBHOOK_RETRY_MS), signal);
      continue;
    }
    underWay.add(webhook);
    deliveries.add(
      deliverNext(core, webhook, signal).finally(() => {
        underWay.delete(webhook);
        outbox.wake();
      }),
    );
  }
  await deliveries.settled();
}

/** The number and age of the updates that are due for delivery, for the System page and the metrics. */
export async function dueWebhooks(db: Database): Promise<Queue[]> {
  const { rows } = await sql<Pick<Queue, 'depth' | 'oldest_age_ms'>>`
    select sum(last_seq - delivered_seq)::integer as depth,
      (1000 * extract(epoch from now() - min(greatest(due_at, status_at))))::float as oldest_age_ms
    from webhooks join tasks on tasks.id = task_id
    where due_at <= now() and delivered_seq < last_seq having count(*) > 0`.execute(db);
  return rows.map((row) => ({ kind: 'webhooks', name: 'a2a', ...row }));
}

async function leaseDueWebhook(db: Database, exceptCallers: string[]): Promise<LeasedWebhook | undefined> {
  const { rows } = await sql<LeasedWebhook>`
    with due as (
      select task_id, webhooks.id, caller_id from webhooks join tasks on tasks.id = task_id
      where due_at <= now() and delivered_seq < last_seq and caller_id <> all(${exceptCallers}::text[])
      order by due_at limit 1 for update of webhooks skip locked
    )
    update webhooks set due_at = ${fromNow(LEASE_MS)}, epoch = epoch + 1 from due
    where (webhooks.task_id, webhooks.id) = (due.task_id, due.id) returning webhooks.*, caller_id`.execute(
    db,
  );
  return rows[0];
}
