/** Queries for the session, the roster and matches. */

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import {
  type Attempt,
  configProblemsSchema,
  type Game,
  type Listing,
  type MatchDetail,
  type MatchSummary,
  matchSummarySchema,
  nullIfNotFound,
  type Paging,
  type RosterEntry,
  rosterEntrySchema,
  type ServiceName,
  type Session,
  sessionSchema,
} from '#contracts';
import type { HistorySearch } from '../url/search.ts';
import { api, fetchListing } from './api.ts';
import { pollEvery, useApiQuery } from './query-client.ts';

const ROSTER_POLL_MS = 5000;
const LIST_POLL_MS = 15_000;
const CATCH_UP_POLL_MS = 700;

export function useSession(): UseQueryResult<Session> {
  return useApiQuery(['session'], '/api/session', sessionSchema, { staleTime: Number.POSITIVE_INFINITY });
}

/** Whether the stack runs this service. False until the session has loaded, so that a missing service gets no request. */
export function useHasService(name: ServiceName): boolean {
  return useSession().data?.services.includes(name) ?? false;
}

export function useRoster(): UseQueryResult<RosterEntry[]> {
  return useApiQuery(['roster'], '/api/roster', rosterEntrySchema.array(), { pollMs: ROSTER_POLL_MS });
}

export function useConfigProblems(): UseQueryResult<string[]> {
  return useApiQuery(['roster', 'problems'], '/api/roster/problems', configProblemsSchema, {
    pollMs: ROSTER_POLL_MS,
  });
}

export function useGame(id: string): UseQueryResult<Game> {
  return useQuery({
    queryKey: ['game', id],
    queryFn: () => api.game(id),
    // Do not cache the match, or its page would open at the position of an earlier visit.
    gcTime: 0,
  });
}

export function useMatchList(query: HistorySearch & Paging): UseQueryResult<Listing<MatchSummary>> {
  return useQuery({
    queryKey: ['matches', query],
    queryFn: () => fetchListing('/api/history', matchSummarySchema, query),
    refetchInterval: pollEvery(LIST_POLL_MS),
  });
}

/** Fetches a match's turns, or null if history lacks it. Long texts are abridged, except those of `wholeAttemptId`. */
export function fetchMatchDetail(id: string, wholeAttemptId = 'none'): Promise<MatchDetail | null> {
  return api.matchDetail(id, wholeAttemptId).catch(nullIfNotFound);
}

export async function fetchWholeAttempt(matchId: string, attemptId: string): Promise<Attempt | null> {
  const detail = await fetchMatchDetail(matchId, attemptId);
  return detail?.turns.flatMap((turn) => turn.attempts).find(({ id }) => id === attemptId) ?? null;
}

export function useWholeAttempt(
  id: string,
  fetchWhole: () => Promise<Attempt | null>,
): UseQueryResult<Attempt | null> {
  return useQuery({ queryKey: ['attempt', id], queryFn: fetchWhole, staleTime: Number.POSITIVE_INFINITY });
}

/**
 * Queries a match's turns, polling until `isCurrent` holds, as history lags the live stream. Null until history has the
 * match.
 */
export function useMatchDetail(
  id: string,
  isCurrent: (detail: MatchDetail) => boolean,
): UseQueryResult<MatchDetail | null> {
  return useQuery({
    queryKey: ['match-detail', id],
    queryFn: () => fetchMatchDetail(id),
    refetchInterval: (query) => {
      const { data } = query.state;
      return pollEvery(data && isCurrent(data) ? false : CATCH_UP_POLL_MS)(query);
    },
  });
}
