/** Each unfinished task is leased to one replica, which must keep renewing the lease. */
import { sql } from 'kysely';
import { type Database, fromNow, type TaskRow } from '../store/tables.ts';

const MAX_TAKEN_AT_ONCE = 100;

export type Lease = Pick<TaskRow, 'id' | 'epoch'>;
type Renewed = Lease & Pick<TaskRow, 'is_cancelled' | 'message_seq' | 'handled_seq'>;

export function takeExpired(db: Database, leaseMs: number): Promise<TaskRow[]> {
  const expired = db
    .selectFrom('tasks')
    .select('id')
    .where('lease_until', '<=', sql<Date>`now()`)
    .limit(MAX_TAKEN_AT_ONCE)
    .forUpdate()
    .skipLocked();
  return db
    .updateTable('tasks')
    .set({ epoch: sql`epoch + 1`, lease_until: fromNow(leaseMs) })
    .where(sql<boolean>`id = any(array(${expired}))`)
    .returningAll()
    .execute();
}

/** Extends the leases and returns those that this replica still holds. A `leaseMs` of 0 releases them. */
export async function renewLeases(db: Database, leases: Lease[], leaseMs: number): Promise<Renewed[]> {
  if (leases.length === 0) return [];
  const [ids, epochs] = [leases.map(({ id }) => id), leases.map(({ epoch }) => epoch)];
  return db
    .updateTable('tasks')
    .set({ lease_until: fromNow(leaseMs) })
    .where(sql<boolean>`(id, epoch) in (select * from unnest(${ids}::uuid[], ${epochs}::int[]))`)
    .where('lease_until', 'is not', null)
    .returning(['id', 'epoch', 'is_cancelled', 'message_seq', 'handled_seq'])
    .execute();
}
