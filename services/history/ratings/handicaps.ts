/**
 * Works out whether a stored match was handicapped, for events that lack the field `own_table_only`. Such events give
 * each side's timeout, but not who chose it. A caller's timeout applies to both sides, so if the sides' timeouts
 * differ, they came from the agents' own definitions.
 */
import { type AgentKind, DEFAULT_MOVE_TIMEOUT_MS, type MatchSummary } from '#contracts';

/** The default timeouts at the time those events were written. They describe stored data, so they must never change. */
const DEFAULT_TIMEOUTS_MS = [60_000, 600_000];

export interface Clock {
  config_id: string;
  kind: AgentKind;
  timeout_ms: number;
}

/** A timeout that a configuration has played with. `is_own` is set if an opponent had a different one. */
export interface SeenTimeout {
  config_id: string;
  timeout_ms: number;
  is_own: boolean;
}

export function seenTimeoutsOf(clocks: readonly Clock[]): SeenTimeout[] {
  const is_own = new Set(clocks.map(({ timeout_ms }) => timeout_ms)).size > 1;
  return clocks.map(({ config_id, timeout_ms }) => ({ config_id, timeout_ms, is_own }));
}

/**
 * Corrects `rated` and `own_table_only`. `clocks` are the timeouts of the two sides, or of all the entrants of the
 * match's tournament. `seen` must include them.
 */
export function withHandicaps(
  match: MatchSummary,
  clocks: readonly Clock[],
  seen: readonly SeenTimeout[],
): MatchSummary {
  const replaced = clocks.filter((clock) => !ownTimeoutsOf(clock, seen).includes(clock.timeout_ms));
  if (match.tournament_id === null) {
    const isHandicapped = match.opening.length > 0 || replaced.length > 0;
    return { ...match, rated: match.rated && !isHandicapped, own_table_only: false };
  }
  const own_table_only = replaced.some((clock) => clock.timeout_ms < Math.min(...ownTimeoutsOf(clock, seen)));
  return { ...match, own_table_only };
}

/** A configuration's own timeouts: those proven to be its own, or else a default that it used, or else its longest. */
function ownTimeoutsOf({ config_id, kind }: Clock, seen: readonly SeenTimeout[]): number[] {
  if (kind === 'builtin') return [DEFAULT_MOVE_TIMEOUT_MS];
  const timesWhere = (isWanted: (timeout: SeenTimeout) => boolean): number[] =>
    seen.filter((each) => each.config_id === config_id && isWanted(each)).map(({ timeout_ms }) => timeout_ms);
  const proven = timesWhere(({ is_own }) => is_own);
  if (proven.length > 0) return proven;
  const defaults = timesWhere(({ timeout_ms }) => DEFAULT_TIMEOUTS_MS.includes(timeout_ms));
  return [Math.max(...(defaults.length > 0 ? defaults : timesWhere(() => true)))];
}
