import { type RosterEntry, type StartRequest, UNRATED_REASONS } from '#contracts';
import { agentOf, type LiveMatch } from '../live/live-match.ts';

/** The settings for a rematch. A timeout is sent only if it differs from the agent's own, because it makes a match unrated. */
export function rematchSettingsOf(
  match: LiveMatch,
  roster: readonly Pick<RosterEntry, 'id' | 'timeout_ms'>[],
): Omit<StartRequest, 'agent_a' | 'agent_b'> {
  if (match.rated && match.tournament_id === null) return {};
  const timeouts = (['X', 'O'] as const).flatMap((player) => {
    const given = match.timeoutMsByPlayer[player];
    const own = roster.find(({ id }) => id === agentOf(match, player))?.timeout_ms;
    return given === own ? [] : (given ?? []);
  });
  return {
    opening: match.opening,
    move_timeout_ms: timeouts[0],
    rated: match.unrated_reason === UNRATED_REASONS.asked ? false : undefined,
  };
}
