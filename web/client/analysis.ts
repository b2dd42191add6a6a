/** What the analyst says. An answer never changes, so none is asked for twice. */
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { ANALYSE, type Analysis, analysisSchema, type MatchDetail, type Moves, type Value } from '#contracts';
import { api } from './api.ts';
import { fetchMatchDetail } from './queries.ts';
import { backOffMs, pollEvery } from './query-client.ts';

const KEEP_ANALYSIS_MS = 30 * 60_000;
/** Longer than the gateway waits, so that its reason gets through. */
const ANALYSIS_TIMEOUT_MS = ANALYSE.timeoutMs + 5000;

/** Until `mayAsk`, this reads only the cache. Moving on to other moves, or to null, aborts the request. */
export function useAnalysis(moves: Moves | null, mayAsk: boolean): UseQueryResult<Analysis> {
  const position = moves?.join();
  return useQuery({
    queryKey: ['analysis', position],
    queryFn: ({ signal }) =>
      api.get(
        `/api/analysis?moves=${position}`,
        analysisSchema,
        AbortSignal.any([signal, AbortSignal.timeout(ANALYSIS_TIMEOUT_MS)]),
      ),
    enabled: moves !== null && mayAsk,
    staleTime: 'static',
    gcTime: KEEP_ANALYSIS_MS,
  });
}

export type GradedMatch = MatchDetail & { values: Value[] };

/** Null until the match is graded. That usually takes a moment, but waits for an analyst that is down. */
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
      return pollEvery(data === null && backOffMs(dataUpdateCount))(query);
    },
  });
}
