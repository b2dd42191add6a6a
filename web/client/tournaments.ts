/** What the dashboard reads and changes about tournaments. */
import {
  skipToken,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import {
  type Estimate,
  estimateSchema,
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
import { stringifySearch } from '../search.ts';
import { fetchJson, nextCursorOf, postOf, request } from './http.ts';
import { useCreateOnce } from './idempotency.ts';
import { pollEvery } from './query-client.ts';

const RUNNING_POLL_MS = 2000;
const IDLE_POLL_MS = 15_000;

export interface TournamentList {
  tournaments: TournamentSummary[];
  nextCursor: string | null;
}

export function useTournamentList(paging: Paging): UseQueryResult<TournamentList> {
  return useQuery({
    queryKey: ['tournaments', paging],
    queryFn: async () => {
      const response = await request(`/api/tournaments${stringifySearch(paging)}`);
      const tournaments = tournamentSummarySchema.array().parse(await response.json());
      return { tournaments, nextCursor: nextCursorOf(response.headers.get('Link')) };
    },
    refetchInterval: (query) => {
      const isBusy = query.state.data?.tournaments.some(({ status }) => status === 'running');
      return pollEvery(isBusy ? RUNNING_POLL_MS : IDLE_POLL_MS)(query);
    },
  });
}

export function useTournament(id: string): UseQueryResult<TournamentView> {
  return useQuery({
    queryKey: ['tournament', id],
    queryFn: () => fetchJson(`/api/tournaments/${id}`, tournamentViewSchema),
    // The stream keeps the page current, and not this copy.
    gcTime: 0,
  });
}

export function useEstimate(tournament: TournamentRequest | null): UseQueryResult<Estimate> {
  return useQuery({
    queryKey: ['estimate', tournament],
    queryFn: tournament
      ? () => fetchJson('/api/tournaments/estimate', estimateSchema, postOf(tournament))
      : skipToken,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}

export function useStartTournament(
  onStarted: (id: string) => Promise<void>,
): UseMutationResult<TournamentCreated, Error, TournamentRequest> {
  return useMutation({
    mutationFn: useCreateOnce('/api/tournaments', tournamentCreatedSchema),
    onSuccess: ({ tournament_id }) => onStarted(tournament_id),
  });
}

interface Steering {
  action: 'pause' | 'resume' | 'cancel';
  limits?: ResumeRequest;
}
export type Steer = UseMutationResult<TournamentView, Error, Steering>;

export function useSteer(id: string): Steer {
  return useMutation({
    mutationFn: ({ action, limits = {} }) =>
      fetchJson(`/api/tournaments/${id}/${action}`, tournamentViewSchema, postOf(limits)),
  });
}
