/**
 * Finds the handicaps in matches whose events do not state them, which are those without `own_table_only`.
 * Such events give each side's time, but not who chose it. A caller's timeout applies to every side alike, so
 * times that differ are the agents' own. docs/reference/ratings.md has the whole rule.
 */
import { type AgentKind, DEFAULT_MOVE_TIMEOUT_MS, type MatchSummary } from '#contracts';

/** What an agent got unless its definition set a time. These describe stored events, so they never change. */
const DEFAULT_TIMEOUTS_MS = [60_000, 600_000];

export interface Clock {
  config_id: string;
  kind: AgentKind;
  timeout_ms: number;
}

/** A time that a configuration has played with. `is_own` is set if an opponent had another. */
export interface SeenTimeout {
  config_id: string;
  timeout_ms: number;
  is_own: boolean;
}

export function seenTimeoutsOf(clocks: readonly Clock[]): SeenTimeout[] {
  const is_own = new Set(clocks.map(({ timeout_ms }) => timeout_ms)).size > 1;
  return clocks.map(({ config_id, timeout_ms }) => ({ config_id, timeout_ms, is_own }));
}

/** `clocks` are those of the match's sides, or of all its tournament's entrants. `seen` includes theirs. */
export function rerated(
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

/** From the best evidence that there is. */
function ownTimeoutsOf({ config_id, kind }: Clock, seen: readonly SeenTimeout[]): number[] {
  if (kind === 'builtin') return [DEFAULT_MOVE_TIMEOUT_MS];
  const timesWhere = (isWanted: (timeout: SeenTimeout) => boolean): number[] =>
    seen.filter((each) => each.config_id === config_id && isWanted(each)).map(({ timeout_ms }) => timeout_ms);
  const proven = timesWhere(({ is_own }) => is_own);
  if (proven.length > 0) return proven;
  const defaults = timesWhere(({ timeout_ms }) => DEFAULT_TIMEOUTS_MS.includes(timeout_ms));
  return [Math.max(...(defaults.length > 0 ? defaults : timesWhere(() => true)))];
}
