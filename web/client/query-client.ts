import {
  MutationCache,
  QueryCache,
  QueryClient,
  type QueryKey,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import type { z } from 'zod';
import { hasStatus, isTransientApiError } from '#contracts';
import { api } from './api.ts';

const RECOVERY_INTERVAL_MS = 3000;
const FIRST_BACKOFF_MS = 400;
const MAX_BACKOFF_MS = 10_000;

/** The delay before the next try, after this many tries have failed. */
export function backoffMs(answers: number): number {
  return Math.min(FIRST_BACKOFF_MS * 1.5 ** (answers - 1), MAX_BACKOFF_MS);
}

/** A `refetchInterval` that also polls after a transient error, so that the page recovers when the service is back. */
export function pollEvery(
  intervalMs: number | false,
): (query: { state: { error: Error | null } }) => number | false {
  return ({ state }) => (isTransientApiError(state.error) ? RECOVERY_INTERVAL_MS : intervalMs);
}

function noticeSignOut(error: Error): void {
  if (hasStatus(error, 401)) void queryClient.invalidateQueries({ queryKey: ['session'] });
}

// The dashboard's query cache. `networkMode` is `always`, as Agora on localhost is reachable when the browser is offline.
export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: false,
      refetchInterval: pollEvery(false),
      // The live connection refreshes everything whenever the tab comes back.
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: 'always' },
  },
});

interface ApiQueryOptions {
  pollMs?: number | false;
  gcTime?: number;
  staleTime?: number;
}

/** Reads one route into the query cache. */
export function useApiQuery<Data>(
  queryKey: QueryKey,
  path: string,
  schema: z.ZodType<Data>,
  { pollMs = false, ...caching }: ApiQueryOptions,
): UseQueryResult<Data> {
  return useQuery({
    queryKey,
    queryFn: () => api.get(path, schema),
    refetchInterval: pollEvery(pollMs),
    ...caching,
  });
}
