/** Queries and mutations of tournaments. */

import {
  skipToken,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import {
  type Estimate,
  estimateSchema,
  type Listing,
  type Paging,
  type ResumeRequest,
  type TournamentCreated,
  type TournamentRequest,
  type TournamentSummary,
  type TournamentView,
  tournamentCreatedSchema,
  tournamentSummarySchema,
  tournamentViewSchema,
} from '#contracts';
import { api, fetchListing } from './api.ts';
import { useCreateOnce } from './idempotency.ts';
import { pollEvery, useApiQuery } from './query-client.ts';

const RUNNING_POLL_MS = 2000;
const IDLE_POLL_MS = 15_000;

export function useTournamentList(paging: Paging): UseQueryResult<Listing<TournamentSummary>> {
  return useQuery({
    queryKey: ['tournaments', paging],
    queryFn: () => fetchListing('/api/tournaments', tournamentSummarySchema, paging),
    refetchInterval: (query) => {
      const isBusy = query.state.data?.items.some(({ status }) => status === 'running');
      return pollEvery(isBusy ? RUNNING_POLL_MS : IDLE_POLL_MS)(query);
    },
  });
}

export function useTournament(id: string, pollMs: number | false = false): UseQueryResult<TournamentView> {
  // Do not cache the tournament: the event stream updates the page but not the cache, which would be outdated.
  return useApiQuery(['tournament', id], `/api/tournaments/${id}`, tournamentViewSchema, {
    pollMs,
    gcTime: 0,
  });
}

export function useEstimate(tournament: TournamentRequest | null): UseQueryResult<Estimate> {
  return useQuery({
    queryKey: ['estimate', tournament],
    queryFn: tournament ? () => api.post('/api/tournaments/estimate', tournament, estimateSchema) : skipToken,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}

/** Starts a tournament and opens its page. */
export function useStartTournament(): UseMutationResult<TournamentCreated, Error, TournamentRequest> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: useCreateOnce('/api/tournaments', tournamentCreatedSchema),
    onSuccess: ({ tournament_id }) => navigate({ to: '/tournaments/$id', params: { id: tournament_id } }),
  });
}

interface TournamentAction {
  action: 'pause' | 'resume' | 'cancel';
  limits?: ResumeRequest;
}
export type TournamentMutation = UseMutationResult<TournamentView, Error, TournamentAction>;

export function useTournamentAction(id: string): TournamentMutation {
  return useMutation({
    mutationFn: ({ action, limits = {} }) =>
      api.post(`/api/tournaments/${id}/${action}`, limits, tournamentViewSchema),
  });
}
