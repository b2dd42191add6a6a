/** Queries of exams and comparisons. They have no event stream, so their pages poll. */
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import {
  type AnswersQuery,
  type ComparisonView,
  type ExamView,
  hasEnded,
  type Listing,
  type ShownAnswer,
  shownAnswerSchema,
  type TournamentStatus,
} from '#contracts';
import { api, fetchListing } from './api.ts';
import { pollEvery } from './query-client.ts';
import { IDLE_POLL_MS, type RunKind } from './runs.ts';

const OPEN_POLL_MS = 1000;

function usePolledRun<Run extends { status: TournamentStatus }>(
  kind: RunKind,
  id: string,
  read: () => Promise<Run>,
): UseQueryResult<Run> {
  return useQuery({
    queryKey: [kind, id],
    queryFn: read,
    refetchInterval: (query) => {
      const { data } = query.state;
      return pollEvery(data && !hasEnded(data) ? OPEN_POLL_MS : IDLE_POLL_MS)(query);
    },
  });
}

export function useExam(id: string): UseQueryResult<ExamView> {
  return usePolledRun('exam', id, () => api.exam(id));
}

export function useComparison(id: string): UseQueryResult<ComparisonView> {
  return usePolledRun('comparison', id, () => api.comparison(id));
}

/** A page of answers, fetched again whenever the exam has more. The last page that loaded stays visible meanwhile. */
export function useExamAnswers(
  { id, answered }: ExamView,
  query: AnswersQuery,
): UseQueryResult<Listing<ShownAnswer>> {
  return useQuery({
    queryKey: ['exam-answers', id, query, answered],
    queryFn: () => fetchListing(`/api/exams/${id}/answers`, shownAnswerSchema, query),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
