/** Accounting for keys. Budget is reserved before a match or mission starts, and its real cost is charged later. */
import { accept, type Hold, overLimit, type Result, refuse, type StoredKey } from '#contracts';
import type { Gateway } from '../gateway.ts';
import { charged, holdOf, MAX_RUNNING, type Reservation, withHold } from './budget.ts';
import { cancelWork, progressOf, type Work } from './work.ts';

/** Budget reserved for work that has not started after this long is released as a crash's leftover. Longer than any request. */
export const START_WITHIN_MS = 60_000;

export const REVOKED = refuse(403, 'This key has been revoked.');

export interface BudgetedWork<Started> extends Work {
  /** Whether the work has already started. Returns a refusal if the id belongs to someone else's work. */
  hasStarted(): Promise<Result<boolean>>;
  reservationOf(key: StoredKey): Result<Reservation> | Promise<Result<Reservation>>;
  /**
   * Starts the work, and must be idempotent. `hold` is undefined if a request is repeated after its work ended and was
   * charged.
   */
  start(hold: Hold | undefined): Promise<Result<Started>>;
}

/** Reserves budget for the work and starts it. The reservation is released if the work is refused. */
export async function withReservation<Started>(
  gateway: Gateway,
  key: StoredKey,
  work: BudgetedWork<Started>,
): Promise<Result<Started>> {
  const { bus, keys } = gateway;
  await settle(gateway, key);
  const held = await keys.change(key.id, (current) => reserve(current, work));
  if (!held.ok) return held;
  const started = await work.start(holdOf(held.value, work.id));
  if (!started.ok) {
    // After a 5xx the work may still start, so keep the hold, unless the 5xx came from a capacity limit.
    const { status, limit } = started.problem;
    if (status < 500 || limit) await keys.change(key.id, (current) => releaseIfNotStarted(current, work));
    return started;
  }
  // If the key was revoked or the hold released while the work was starting, nothing has cancelled the work yet.
  const after = await keys.byId(key.id);
  if (!after || after.revoked_at || !holdOf(after, work.id)) await cancelWork(bus, work);
  return after?.revoked_at ? REVOKED : started;
}

/** Charges the key for work that has ended, and releases its holds. A hold stays if its service is down. */
export async function settle({ bus, matches, keys }: Gateway, key: StoredKey): Promise<StoredKey> {
  if (key.holds.length === 0) return key;
  const settled = await keys.change(key.id, async (current) => {
    const found = await Promise.all(current.holds.map((hold) => progressOf(bus, matches, hold)));
    let next = current;
    for (const [index, hold] of current.holds.entries()) {
      const progress = found[index];
      if (!progress?.ok) continue;
      const isOver = progress.value?.hasEnded ?? Date.now() > Date.parse(hold.asked_at) + START_WITHIN_MS;
      if (isOver) next = charged(next, hold.id, progress.value?.costUsd ?? 0);
    }
    return accept(next);
  });
  return settled.ok ? settled.value : key;
}

/** Revokes a key and cancels its work. Calling this again retries the cancellations. */
export async function revoke(gateway: Gateway, id: string): Promise<Result<StoredKey>> {
  const { bus, keys } = gateway;
  const revoked = await keys.change(id, (key) =>
    accept({ ...key, revoked_at: key.revoked_at ?? new Date().toISOString() }),
  );
  if (!revoked.ok) return revoked;
  await Promise.all(revoked.value.holds.map((hold) => cancelWork(bus, hold)));
  return accept(await settle(gateway, revoked.value));
}

/** Releases the hold, unless the refused request repeated an earlier one that did start the work. */
async function releaseIfNotStarted(key: StoredKey, work: BudgetedWork<unknown>): Promise<Result<StoredKey>> {
  const hasStarted = await work.hasStarted();
  return accept(hasStarted.ok && !hasStarted.value ? charged(key, work.id, 0) : key);
}

async function reserve(key: StoredKey, work: BudgetedWork<unknown>): Promise<Result<StoredKey>> {
  if (key.revoked_at) return REVOKED;
  const { kind, id } = work;
  const asked_at = new Date().toISOString();
  const earlier = holdOf(key, id);
  if (earlier) return accept(withHold(key, { ...earlier, asked_at }));
  const hasStarted = await work.hasStarted();
  if (!hasStarted.ok) return hasStarted;
  if (hasStarted.value) return accept(key);
  if (key.holds.filter((hold) => hold.kind === kind).length >= MAX_RUNNING[kind]) {
    const plural = kind === 'match' ? 'matches' : 'missions';
    return overLimit(
      'key_work',
      `A key may have ${MAX_RUNNING[kind]} ${plural} under way. Finish or cancel one.`,
    );
  }
  const reservation = await work.reservationOf(key);
  return reservation.ok ? accept(withHold(key, { kind, id, asked_at, ...reservation.value })) : reservation;
}
