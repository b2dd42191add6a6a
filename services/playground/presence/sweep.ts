/**
 * Periodic clean-up. It ends the visits of dead replicas and of idle or revoked members, and publishes arrivals and
 * departures that a crash left unpublished.
 */
import { pause } from '#kit';
import { isRevoked } from '../callers.ts';
import type { Playground } from '../playground.ts';
import { openVisitsOn } from './liveness.ts';
import type { OnlineMember } from './members.ts';
import { leave, touch } from './visits.ts';

/** How often a connected member's entry is rewritten, so that its name does not expire. */
const RENEW_NAME_AFTER_MS = 24 * 3_600_000;
/** An unpublished event younger than this is left to the replica that made it, which is probably publishing it. */
const REPUBLISH_AFTER_MS = 1000;

export function keepSweeping(playground: Playground, signal: AbortSignal): Promise<void> {
  return playground.bus.keep('Sweeping the rooms', signal, async (_link, linked) => {
    // Start afresh on each NATS connection: while this replica is disconnected, all the others seem not to answer.
    let silentSinceMs = new Map<string, number>();
    let recheckedAtMs = 0;
    await playground.ready();
    while (!linked.aborted) {
      await republish(playground);
      silentSinceMs = await endLostVisits(playground, silentSinceMs);
      await endIdleVisits(playground);
      if (Date.now() - recheckedAtMs >= playground.limits.recheckKeyEveryMs) {
        await endRevokedVisits(playground);
        recheckedAtMs = Date.now();
      }
      await playground.members.tidy(Date.now());
      await pause(playground.limits.sweepEveryMs, linked);
    }
  });
}

async function republish({ members, chat }: Playground): Promise<void> {
  const due = new Date(Date.now() - REPUBLISH_AFTER_MS).toISOString();
  for (const { outbox, usedAt } of members.all()) {
    const unpublished = usedAt < due ? chat.unpublished(outbox) : [];
    if (unpublished.length > 0) await chat.publishOnce(unpublished);
  }
}

/** Ends visits whose socket is gone. Returns the replicas that do not answer, each with the time when that began. */
async function endLostVisits(
  playground: Playground,
  before: Map<string, number>,
): Promise<Map<string, number>> {
  const online = playground.members.online();
  const silentSinceMs = new Map<string, number>();
  const sweepReplica = async (replica: string): Promise<void> => {
    const held = online.filter(({ visit }) => visit.replica === replica);
    const visitIds = held.map(({ visit }) => visit.id);
    const open = await openVisitsOn(playground, replica, visitIds);
    if (!open) {
      const sinceMs = before.get(replica) ?? Date.now();
      silentSinceMs.set(replica, sinceMs);
      if (Date.now() - sinceMs < playground.limits.replicaSilenceMs) return;
    }
    const present = new Set(open);
    await Promise.all(
      held.filter(({ visit }) => !present.has(visit.id)).map((lost) => leave(playground, lost)),
    );
  };
  await Promise.all([...new Set(online.flatMap(({ visit }) => visit.replica ?? []))].map(sweepReplica));
  return silentSinceMs;
}

async function endIdleVisits(playground: Playground): Promise<void> {
  const unusedMs = ({ usedAt }: Pick<OnlineMember, 'usedAt'>): number => Date.now() - Date.parse(usedAt);
  const isIdle = (member: Pick<OnlineMember, 'usedAt'>): boolean =>
    unusedMs(member) > playground.limits.restIdleMs;
  for (const member of playground.members.online()) {
    const { replica } = member.visit;
    if (replica === null && isIdle(member)) await leave(playground, member, isIdle);
    if (replica === playground.replica && unusedMs(member) > RENEW_NAME_AFTER_MS)
      await touch(playground, member);
  }
}

/** Ends revoked members' REST visits. A socket checks its own key. */
async function endRevokedVisits(playground: Playground): Promise<void> {
  const polling = playground.members.online().filter(({ visit }) => visit.replica === null);
  await Promise.all(
    polling.map(async (member) => {
      if (await isRevoked(playground.bus, member.callerId)) await leave(playground, member);
    }),
  );
}
