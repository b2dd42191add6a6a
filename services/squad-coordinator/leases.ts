/** Renews leases, and expires those of dead runners so that another runner resumes their agents. */
import { accept, type Lease, leaseKey, type Result, type TurnEnd } from '#contracts';
import { isHeld, pause, UptimeMonitor } from '#kit';
import type { Coordinator } from './coordinator.ts';
import { expireWorker } from './rules/agents.ts';
import type { AgentRecord } from './rules/records.ts';
import { agentById } from './rules/squad.ts';
import { endTurn, LEASE_ENDED } from './rules/turns.ts';
import { saveProgress } from './store/context.ts';
import { confirmReads, rollBackReads } from './store/inbox.ts';
import type { Transaction } from './store/missions.ts';

const CHECK_EVERY_MS = 250;
const MAX_EXPIRIES_AT_ONCE = 100;
const RUNNER_LOST: TurnEnd = { kind: 'crashed', reason: 'Its runner went silent, and its lease ran out.' };

/**
 * Extends an agent's lease to `forMs` from now, unless it has ended. This needs no transaction: one that is about to
 * end the lease conflicts with this write, and is retried.
 */
export async function renewLease(
  { db }: Coordinator,
  { agentId, epoch }: Pick<Lease, 'agentId' | 'epoch'>,
  forMs: number,
): Promise<Result<AgentRecord>> {
  const now = new Date();
  const agent = await db.agents.findOneAndUpdate(
    { agentId, epoch, leaseUntil: { $ne: null } },
    { $set: { lastHeartbeat: now, leaseUntil: new Date(now.getTime() + forMs) } },
    { returnDocument: 'after' },
  );
  return agent ? accept(agent) : LEASE_ENDED;
}

export async function closeTurn(tx: Transaction, agent: AgentRecord, end: TurnEnd): Promise<void> {
  const isCutShort = end.kind === 'crashed' || (end.kind !== 'finished' && !agent.turn?.isOver);
  if (end.kind !== 'crashed') await confirmReads(tx, agent);
  if (isCutShort) await rollBackReads(tx, agent);
  await saveProgress(tx, agent);
  endTurn(tx.squad, agent, end);
}

/**
 * Expires overdue leases until the service stops. Nobody can renew a lease while NATS, MongoDB or this service is down,
 * so none expires until renewing has been possible for a whole lease period. Otherwise an outage of Agora would cost
 * every agent its current model call. An outside worker's lease is longer, and renewing it also needs a gateway.
 */
export async function keepExpiringLeases(coordinator: Coordinator): Promise<void> {
  const { bus, store, db, config, signal } = coordinator;
  const leaseMs = config.AGORA_SQUAD_LEASE_MS;
  const gateways = new UptimeMonitor(bus, ['gateway']);
  const watching = gateways.watch(signal);
  await bus.keep('Watching leases', signal, async (_link, linked) => {
    await store.open();
    let awakeSince = Date.now();
    while (!linked.aborted) {
      const lookedAt = Date.now();
      await pause(CHECK_EVERY_MS, linked);
      const { isUp, since } = gateways.interval;
      const couldWorkersRenew =
        isUp && Date.now() - Math.max(awakeSince, since) >= config.AGORA_WORKER_LEASE_MS;
      const due = { leaseUntil: { $lt: new Date() }, ...(!couldWorkersRenew && { outside: false }) };
      const expired = await db.agents
        .find(due, { limit: MAX_EXPIRIES_AT_ONCE, sort: { leaseUntil: 1 } })
        .toArray();
      if (Date.now() - lookedAt > CHECK_EVERY_MS + leaseMs / 2) awakeSince = Date.now();
      if (Date.now() - awakeSince < leaseMs || linked.aborted) continue;
      await Promise.all(expired.map((agent) => expire(coordinator, agent)));
    }
  });
  await watching;
}

/**
 * Ends an overdue lease, unless its runner says that it still holds it. A healthy runner's renewals are lost if they go
 * to a frozen or cut-off replica of this service.
 */
async function expire(coordinator: Coordinator, record: AgentRecord): Promise<unknown> {
  const { bus, config, missions } = coordinator;
  const { missionId, agentId, outside } = record;
  if (!outside && (await isHeld(bus, leaseKey(record))))
    return renewLease(coordinator, record, config.AGORA_SQUAD_LEASE_MS);
  return missions.change(missionId, [agentId], async (tx) => {
    const agent = agentById(tx.squad, agentId);
    if (!agent?.leaseUntil || agent.leaseUntil >= tx.squad.now) return accept(null);
    if (agent.outside) {
      await rollBackReads(tx, agent);
      expireWorker(tx.squad, agent);
    } else await closeTurn(tx, agent, RUNNER_LOST);
    return accept(null);
  });
}
