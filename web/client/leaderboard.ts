/** Queries for ratings and agents' profiles. */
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

/**
 * Polls the ratings. They are empty while history does not know the tournament, which happens just after it starts.
 * An anchor that is not found is an error.
 */
export function useLeaderboard(tournament?: string, anchor?: string): UseQueryResult<Rating[]> {
  return useQuery({
    queryKey: ['leaderboard', tournament, anchor],
    queryFn: async () => {
      const ratings = api.leaderboard({ tournament, anchor });
      return anchor ? ratings : ((await ratings.catch(nullIfNotFound)) ?? []);
    },
    refetchInterval: pollEvery(RATINGS_POLL_MS),
  });
}

async function hasEndedAMatch(agent: string): Promise<boolean> {
  for (const status of ['finished', 'cancelled']) {
    if ((await api.history({ agent, status, limit: 1 })).items.length > 0) return true;
  }
  return false;
}

/** Polls an agent's profile. The data is null for an agent, or a version of one, that has never played. */
export function useAgentProfile(
  agent: string,
  version: Omit<ProfileRequest, 'agent'>,
): UseQueryResult<AgentProfile | null> {
  const path = `/api/leaderboard/${encodeURIComponent(agent)}${queryString(version)}`;
  return useQuery({
    queryKey: ['agent-profile', agent, version],
    // Check for a match first: the roster links to agents that have never played, and a browser logs each 404 as an error.
    queryFn: async () =>
      (await hasEndedAMatch(agent).catch(nullIfNotFound))
        ? api.get(path, agentProfileSchema).catch(nullIfNotFound)
        : null,
    // Keep the previous profile while another version loads, so that the version selector stays and keeps the focus.
    placeholderData: (previous) => (previous?.agent === agent ? previous : undefined),
    refetchInterval: pollEvery(PROFILE_POLL_MS),
  });
}
