/** Queries for position values and grades. Once known they never change, so a cached answer is not refetched. */
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { ANALYSE, type Analysis, analysisSchema, type MatchDetail, type Moves, type Value } from '#contracts';
import { api } from './api.ts';
import { fetchMatchDetail } from './queries.ts';
import { backoffMs, pollEvery } from './query-client.ts';

const KEEP_ANALYSIS_MS = 30 * 60_000;
/** How long the page waits for an analysis. Longer than the gateway does, so that the gateway's error reaches the page. */
const ANALYSIS_TIMEOUT_MS = ANALYSE.timeoutMs + 5000;

/** Queries a position's analysis. While `mayFetch` is false only the cache is read. Changing `moves` aborts the request. */
export function useAnalysis(moves: Moves | null, mayFetch: boolean): UseQueryResult<Analysis> {
  const position = moves?.join();
  return useQuery({
    queryKey: ['analysis', position],
    queryFn: ({ signal }) =>
      api.get(
        `/api/analysis?moves=${position}`,
        analysisSchema,
        AbortSignal.any([signal, AbortSignal.timeout(ANALYSIS_TIMEOUT_MS)]),
      ),
    enabled: moves !== null && mayFetch,
    staleTime: 'static',
    gcTime: KEEP_ANALYSIS_MS,
  });
}

export type GradedMatch = MatchDetail & { values: Value[] };

/** Polls until the match is graded, and gives null until then. Grading is quick, unless the analyst is down. */
export function useGradedMatch(id: string, enabled: boolean): UseQueryResult<GradedMatch | null> {
  return useQuery({
    queryKey: ['match-detail', id, 'graded'],
    queryFn: async () => {
      const detail = await fetchMatchDetail(id);
      return detail?.values ? { ...detail, values: detail.values } : null;
    },
    enabled,
    staleTime: ({ state }) => (state.data ? 'static' : 0),
    refetchInterval: (query) => {
      const { data, dataUpdateCount } = query.state;
      return pollEvery(data === null && backoffMs(dataUpdateCount))(query);
    },
  });
}
