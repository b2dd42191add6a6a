/** Decides which squad roles may work on a mission, from the models that runners offer. Runners recheck each turn. */
import {
  type MissionTerms,
  type Refusal,
  type Role,
  type RoleOffer,
  refusalOfOffers,
  refuse,
  rolesOf,
  specializationSchema,
} from '#contracts';
import type { MissionRecord } from './records.ts';
import { listed } from './squad.ts';

export function termsOf({ owner, hasOwnBudget = false }: MissionRecord): MissionTerms {
  return { isOutside: owner !== null, needsPrice: hasOwnBudget };
}

/**
 * Why a runner's model for one of these roles may not serve the mission, or null. Offers that have a problem are
 * ignored, because their runners take no turns for that role.
 */
export function refusalOfRoles(
  mission: MissionRecord,
  roles: readonly Role[],
  offers: readonly RoleOffer[],
): Refusal | null {
  const ready = offers.filter(({ role, problem }) => problem === null && roles.includes(role));
  return refusalOfOffers(termsOf(mission), ready);
}

/** Refuses a Specialist that no runner can run, as it would wait for ever. With no runner listed, it is allowed. */
export function refusalToSpawn(
  mission: MissionRecord,
  type: Role,
  offers: readonly RoleOffer[],
): Refusal | null {
  const best = rolesOf([{ roles: [...offers] }]);
  const problemOf = (role: Role): string | undefined =>
    best.find((offer) => offer.role === role)?.problem ??
    refusalOfRoles(mission, [role], offers)?.problem.detail;
  const problem = offers.length > 0 && problemOf(type);
  if (!problem) return null;
  const usable = listed(specializationSchema.options.filter((role) => !problemOf(role)));
  return refuse(409, `No ${type} can run. ${problem} The types that can: ${usable}.`);
}
