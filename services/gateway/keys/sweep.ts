import type { StoredKey } from '#contracts';
import { pause } from '#kit';
import type { Gateway } from '../gateway.ts';
import { revoke, settle } from './ledger.ts';
import { watchSpending } from './matches.ts';

const SWEEP_EVERY_MS = 15_000;

/** Periodically cancels the work of revoked and over-budget keys, in case a crash or an outage prevented that. */
export function sweepKeys(gateway: Gateway): Promise<void> {
  return gateway.bus.keep('Checking what keys spend', gateway.signal, async (_link, linked) => {
    for (const key of await gateway.keys.all()) {
      if (key.holds.length > 0 && !linked.aborted) await sweep(gateway, key);
    }
    await pause(SWEEP_EVERY_MS, linked);
  });
}

async function sweep(gateway: Gateway, key: StoredKey): Promise<void> {
  if (key.revoked_at) return void (await revoke(gateway, key.id));
  for (const { id } of key.holds.filter((hold) => hold.call_usd)) {
    const last = await gateway.matches.log.last(id);
    if (last?.event.data.status === 'playing') watchSpending(gateway, key.id, id);
    else await settle(gateway, key);
  }
}
