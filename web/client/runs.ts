/** Queries and mutations of runs. A run is a tournament, an exam or a comparison, and their routes have one shape. */
import {
  skipToken,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { z } from 'zod';
import {
  type BudgetedExam,
  type BudgetedTournament,
  type ComparisonRequest,
  comparisonCreatedSchema,
  type Estimate,
  estimateSchema,
  examCreatedSchema,
  type Listing,
  type Paging,
  type ResumeRequest,
  type SteerAction,
  type TournamentStatus,
  tournamentCreatedSchema,
} from '#contracts';
import { api, fetchListing } from './api.ts';
import { useCreateOnce } from './idempotency.ts';
import { pollEvery, queryClient } from './query-client.ts';

export type RunKind = 'tournament' | 'exam' | 'comparison';
export type RunRequest = BudgetedTournament | BudgetedExam | ComparisonRequest;

const RUNNING_POLL_MS = 2000;
export const IDLE_POLL_MS = 15_000;

const CREATED_IDS: Record<RunKind, z.ZodType<string>> = {
  tournament: tournamentCreatedSchema.transform(({ tournament_id }) => tournament_id),
  exam: examCreatedSchema.transform(({ exam_id }) => exam_id),
  comparison: comparisonCreatedSchema.transform(({ comparison_id }) => comparison_id),
};

export function useRunList<Run extends { status: TournamentStatus }>(
  kind: RunKind,
  schema: z.ZodType<Run>,
  paging: Paging,
): UseQueryResult<Listing<Run>> {
  return useQuery({
    queryKey: [`${kind}s`, paging],
    queryFn: () => fetchListing(`/api/${kind}s`, schema, paging),
    refetchInterval: (query) => {
      const isBusy = query.state.data?.items.some(({ status }) => status === 'running');
      return pollEvery(isBusy ? RUNNING_POLL_MS : IDLE_POLL_MS)(query);
    },
  });
}

export function useEstimate(kind: RunKind, request: RunRequest | null): UseQueryResult<Estimate> {
  return useQuery({
    queryKey: ['estimate', kind, request],
    queryFn: request ? () => api.post(`/api/${kind}s/estimate`, request, estimateSchema) : skipToken,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}

/** Starts a run and opens its page. */
export function useStartRun(kind: RunKind): UseMutationResult<string, Error, RunRequest> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: useCreateOnce(`/api/${kind}s`, CREATED_IDS[kind]),
    onSuccess: (id) => navigate({ to: `/${kind}s/$id`, params: { id } }),
  });
}

export type RunMutation = UseMutationResult<unknown, Error, { action: SteerAction; limits?: ResumeRequest }>;

export function useRunAction(kind: RunKind, id: string): RunMutation {
  return useMutation({
    mutationFn: ({ action, limits = {} }) => api.post(`/api/${kind}s/${id}/${action}`, limits, z.unknown()),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [kind, id] }),
  });
}
