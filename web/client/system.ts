import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { type System, systemSchema } from '#contracts';
import { fetchJson, hasStatus, request } from './http.ts';
import { pollEvery, queryClient } from './query-client.ts';

const REFRESH_EVERY_MS = 2000;
const SYSTEM_KEY = ['system'];

export function useSystem(): UseQueryResult<System> {
  return useQuery({
    queryKey: SYSTEM_KEY,
    queryFn: () => fetchJson('/api/system', systemSchema),
    refetchInterval: pollEvery(REFRESH_EVERY_MS),
    gcTime: 0,
  });
}

export function setAsidePath(id: string): string {
  return `/api/system/set-aside/${encodeURIComponent(id)}`;
}

export interface Verdict {
  action: 'retry' | 'drop';
  ids: readonly string[];
}

export function useVerdict(): UseMutationResult<void, Error, Verdict> {
  return useMutation({
    async mutationFn({ action, ids }: Verdict): Promise<void> {
      const [suffix, method] = action === 'retry' ? ['/retry', 'POST'] : ['', 'DELETE'];
      for (const id of ids) {
        await request(setAsidePath(id) + suffix, { method }).catch((error: unknown) => {
          // It has been handled or dropped since the page last looked.
          if (!hasStatus(error, 404)) throw error;
        });
      }
    },
    onSettled: () => queryClient.invalidateQueries({ queryKey: SYSTEM_KEY }),
  });
}
