/** Ratings, and what stands behind them. */
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import {
  type AgentProfile,
  agentProfileSchema,
  nullIfNotFound,
  type ProfileRequest,
  queryString,
  type Rating,
} from '#contracts';
import { api } from './api.ts';
import { pollEvery } from './query-client.ts';

const RATINGS_POLL_MS = 5000;
const PROFILE_POLL_MS = 15_000;

/** Empty for a tournament that history does not know, as it may not in a tournament's first moments. */
export function useLeaderboard(tournament?: string): UseQueryResult<Rating[]> {
  return useQuery({
    queryKey: ['leaderboard', tournament],
    queryFn: async () => (await api.leaderboard({ tournament }).catch(nullIfNotFound)) ?? [],
    refetchInterval: pollEvery(RATINGS_POLL_MS),
  });
}

async function hasEndedAMatch(agent: string): Promise<boolean> {
  for (const status of ['finished', 'cancelled']) {
    if ((await api.history({ agent, status, limit: 1 })).items.length > 0) return true;
  }
  return false;
}

/** Null for an agent, or a version of one, that has never played. */
export function useAgentProfile(
  agent: string,
  version: Omit<ProfileRequest, 'agent'>,
): UseQueryResult<AgentProfile | null> {
  const path = `/api/leaderboard/${encodeURIComponent(agent)}${queryString(version)}`;
  return useQuery({
    queryKey: ['agent-profile', agent, version],
    // The roster links to agents that have yet to play, and a browser logs each 404 as an error.
    queryFn: async () =>
      (await hasEndedAMatch(agent).catch(nullIfNotFound))
        ? api.get(path, agentProfileSchema).catch(nullIfNotFound)
        : null,
    // Keeps the version switch, and the focus on it, while another version loads.
    placeholderData: (previous) => (previous?.agent === agent ? previous : undefined),
    refetchInterval: pollEvery(PROFILE_POLL_MS),
  });
}
