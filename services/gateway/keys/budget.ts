/** The rules of a key's budget, as pure functions. */
import {
  ASSUMED_CALL_USD,
  accept,
  assumedCallUsd,
  DEFAULT_LIMITS,
  type Hold,
  type Key,
  type Limits,
  type MatchState,
  type MissionAccount,
  playerAt,
  type Result,
  type RosterEntry,
  refuse,
  roundedUsd,
  type StoredKey,
} from '#contracts';

export const MAX_RUNNING = { match: 10, mission: 10 };
/** How many dollars of a key's budget a match with a paid agent reserves at a time. */
const MATCH_RESERVATION_USD = 1;

export type Reservation = Pick<Hold, 'usd' | 'call_usd'>;

function reservedUsd({ holds }: StoredKey): number {
  return roundedUsd(holds.reduce((sum, { usd }) => sum + usd, 0));
}

export function leftUsd(key: StoredKey): number {
  return Math.max(0, roundedUsd(key.budget_usd - key.spent_usd - reservedUsd(key)));
}

export function viewOf(key: StoredKey): Key {
  const { version, hash, holds, ...shown } = key;
  return { ...shown, set_aside_usd: reservedUsd(key) };
}

export function holdOf({ holds }: StoredKey, id: string): Hold | undefined {
  return holds.find((hold) => hold.id === id);
}

export function withHold(key: StoredKey, hold: Hold): StoredKey {
  const holds = holdOf(key, hold.id)
    ? key.holds.map((other) => (other.id === hold.id ? hold : other))
    : [...key.holds, hold];
  return { ...key, holds };
}

/** Removes a hold (the budget reserved for one match or mission), and adds the actual cost to the key's spending. */
export function charged(key: StoredKey, id: string, usd: number): StoredKey {
  if (!holdOf(key, id)) return key;
  return {
    ...key,
    spent_usd: roundedUsd(key.spent_usd + usd),
    holds: key.holds.filter((hold) => hold.id !== id),
  };
}

export function tooLittleLeft(key: StoredKey, what: string): Result<never> {
  const account = `of its $${key.budget_usd}, $${key.spent_usd} is spent and $${reservedUsd(key)} is set aside`;
  return refuse(403, `This key's budget has $${leftUsd(key)} left, too little for ${what}: ${account}.`);
}

export function withinDefaults(limits: Partial<Limits>): Result<null> {
  const raised = (['maxTokens', 'maxAgents', 'maxTurns'] as const).find(
    (name) => (limits[name] ?? 0) > DEFAULT_LIMITS[name],
  );
  return raised ? refuse(403, `A key may set ${raised} to at most ${DEFAULT_LIMITS[raised]}.`) : accept(null);
}

/**
 * How much of a key's budget to reserve for a mission. At least one call's cost if the key has it, as any mission makes
 * one.
 */
export function missionReservation(key: StoredKey, askedUsd: number | undefined): Result<Reservation> {
  const usd = askedUsd ?? Math.min(DEFAULT_LIMITS.maxBudgetUsd, leftUsd(key));
  const oneCallUsd = Math.min(ASSUMED_CALL_USD, leftUsd(key));
  if (usd > 0 && usd <= leftUsd(key)) return accept({ usd: Math.max(usd, oneCallUsd) });
  return tooLittleLeft(key, askedUsd ? `a maxBudgetUsd of ${askedUsd}` : 'a mission');
}

function isFree({ kind, price }: RosterEntry): boolean {
  return (
    ['builtin', 'human'].includes(kind) || (price !== null && price.input + price.output + price.call === 0)
  );
}

export function matchReservation(key: StoredKey, a: RosterEntry, b: RosterEntry): Result<Reservation> {
  const paid = [a, b].filter((agent) => !isFree(agent));
  if (!paid[0]) return accept({ usd: 0 });
  if (!key.paid_agents) {
    return refuse(
      403,
      `"${paid[0].id}" may cost money, and this key may not play paid agents. Choose a built-in one, or ask the operator for a key with --paid-agents.`,
    );
  }
  const unpriced = paid.find((agent) => !agent.has_price);
  if (unpriced) {
    return refuse(
      403,
      `"${unpriced.id}" has no price, so no budget can cover it. The operator can give it one.`,
    );
  }
  if (leftUsd(key) === 0) return tooLittleLeft(key, 'a match with a paid agent');
  const callUsd = (agent: RosterEntry): number =>
    isFree(agent) ? 0 : (assumedCallUsd(agent) ?? ASSUMED_CALL_USD);
  return accept({
    usd: Math.min(MATCH_RESERVATION_USD, leftUsd(key)),
    call_usd: { X: callUsd(a), O: callUsd(b) },
  });
}

/**
 * What a key is charged for a match so far. A call that timed out or was cancelled reports no cost but may still be
 * billed, so it is charged an estimate. Otherwise a key could spend without limit by cancelling its matches.
 */
export function matchCostUsd({ call_usd }: Hold, { spend_a, spend_b, status, moves }: MatchState): number {
  if (!call_usd) return 0;
  const unpriced = spend_a.unpriced_calls * call_usd.X + spend_b.unpriced_calls * call_usd.O;
  const cutOff = status === 'cancelled' ? call_usd[playerAt(moves.length)] : 0;
  return roundedUsd(spend_a.known_cost_usd + spend_b.known_cost_usd + unpriced + cutOff);
}

/** What a key is charged for a mission. Calls that never reported their cost count at the mission's mean cost per call. */
export function missionCostUsd({ spentUsd, modelCalls, lostCalls = 0 }: MissionAccount): number {
  return roundedUsd(spentUsd + lostCalls * (modelCalls > 0 ? spentUsd / modelCalls : ASSUMED_CALL_USD));
}

/** A mission on an unpriced model is charged its whole reservation, or an estimate per call if that is more. */
export function unpricedCostUsd({ usd }: Hold, { modelCalls }: MissionAccount): number {
  return Math.max(usd, roundedUsd(modelCalls * ASSUMED_CALL_USD));
}

/** Raises the reservation of a match that has spent all of it, as long as the key has budget left. */
export function toppedUp(key: StoredKey, hold: Hold, costUsd: number): Result<StoredKey> {
  if (!hold.call_usd || costUsd < hold.usd) return accept(key);
  const usd = roundedUsd(Math.min(costUsd + MATCH_RESERVATION_USD, hold.usd + leftUsd(key)));
  return usd > costUsd ? accept(withHold(key, { ...hold, usd })) : tooLittleLeft(key, 'this match to go on');
}
