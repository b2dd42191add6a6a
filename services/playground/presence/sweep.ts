/** What no command does: ending the visits of dead replicas and of idle or revoked members, and telling what was left untold. */
import { pause } from '#kit';
import { isRevoked } from '../callers.ts';
import type { Playground } from '../playground.ts';
import type { OnlineMember } from './members.ts';
import { callRoll } from './roll-call.ts';
import { leave, touch } from './visits.ts';

/** Keeps the name of a socket that stays for months from expiring. */
const RENEW_NAME_AFTER_MS = 24 * 3_600_000;
/** Until then, the replica that took a step is taken to be telling it. */
const RETELL_AFTER_MS = 1000;

export function keepSweeping(playground: Playground, signal: AbortSignal): Promise<void> {
  return playground.bus.keep('Sweeping the rooms', signal, async (_link, linked) => {
    // Silence counts only while this connection lasts: without it, every other replica seems silent.
    let silentSinceMs = new Map<string, number>();
    let recheckedAtMs = 0;
    await playground.ready();
    while (!linked.aborted) {
      await retell(playground);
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

async function retell({ members, chat }: Playground): Promise<void> {
  const due = new Date(Date.now() - RETELL_AFTER_MS).toISOString();
  for (const { outbox, usedAt } of members.all()) {
    const untold = usedAt < due ? chat.untold(outbox) : [];
    if (untold.length > 0) await chat.tellOnce(untold);
  }
}

/** Gives the replicas that are silent now, each with the time since which it has been. */
async function endLostVisits(
  playground: Playground,
  before: Map<string, number>,
): Promise<Map<string, number>> {
  const online = playground.members.online();
  const silentSinceMs = new Map<string, number>();
  const sweepReplica = async (replica: string): Promise<void> => {
    const held = online.filter(({ visit }) => visit.replica === replica);
    const open = await callRoll(
      playground,
      replica,
      held.map(({ visit }) => visit.id),
    );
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

/** Those over REST. A socket checks its own key. */
async function endRevokedVisits(playground: Playground): Promise<void> {
  const polling = playground.members.online().filter(({ visit }) => visit.replica === null);
  await Promise.all(
    polling.map(async (member) => {
      if (await isRevoked(playground.bus, member.callerId)) await leave(playground, member);
    }),
  );
}
