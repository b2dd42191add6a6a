/** The budget and ownership checks that apply when a key starts, resumes or reads a mission. */
import {
  accept,
  type Limits,
  READ_MISSION,
  READ_MISSION_ACCOUNT,
  type Result,
  refuse,
  type StoredKey,
} from '#contracts';
import { ask } from '#kit';
import type { Gateway } from '../gateway.ts';
import { holdOf, leftUsd, missionReservation, tooLittleLeft, withHold, withinDefaults } from './budget.ts';
import { REVOKED, settle, withReservation } from './ledger.ts';

/** Reserves a mission's budget from the key's budget, and then calls `start` with the reserved amount. */
export async function withMissionBudget<Started>(
  gateway: Gateway,
  key: StoredKey,
  { missionId, limits }: { missionId: string; limits: Partial<Limits> },
  start: (reservedUsd: number | undefined) => Promise<Result<Started>>,
): Promise<Result<Started>> {
  const allowed = withinDefaults(limits);
  if (!allowed.ok) return allowed;
  return withReservation(gateway, key, {
    kind: 'mission',
    id: missionId,
    async hasStarted(): Promise<Result<boolean>> {
      const found = await ask(gateway.bus, READ_MISSION_ACCOUNT, { missionId });
      if (!found.ok) return found.problem.status === 404 ? accept(false) : found;
      return found.value.owner === key.id ? accept(true) : refuse(409, `The id ${missionId} is taken.`);
    },
    reservationOf: (current) => missionReservation(current, limits.maxBudgetUsd),
    start: (hold) => start(hold?.usd),
  });
}

/** Reserves the extra budget when a resume raises a mission's `maxBudgetUsd`. */
export async function reserveForResume(
  gateway: Gateway,
  key: StoredKey,
  missionId: string,
  limits: Partial<Limits>,
): Promise<Result<unknown>> {
  const allowed = withinDefaults(limits);
  const usd = limits.maxBudgetUsd;
  if (!allowed.ok || usd === undefined) return allowed;
  await settle(gateway, key);
  return gateway.keys.change(key.id, (current) => {
    const hold = holdOf(current, missionId);
    if (current.revoked_at) return REVOKED;
    if (!hold) return refuse(409, 'The mission has ended.');
    if (usd <= hold.usd) return accept(current);
    return usd <= leftUsd(withHold(current, { ...hold, usd: 0 }))
      ? accept(withHold(current, { ...hold, usd }))
      : tooLittleLeft(current, `raising maxBudgetUsd from ${hold.usd} to ${usd}`);
  });
}

/** Refuses unless the key owns the mission. The 404 is the same as for an unknown id, so a key cannot learn which exist. */
export async function checkOwner({ bus }: Gateway, key: StoredKey, missionId: string): Promise<Result<null>> {
  const mission = await ask(bus, READ_MISSION, { missionId });
  if (!mission.ok && mission.problem.status !== 404) return mission;
  return mission.ok && mission.value.owner === key.id
    ? accept(null)
    : refuse(404, `There is no mission ${missionId}. GET /api/missions lists them.`);
}
