import { type UseMutationResult, type UseQueryResult, useMutation } from '@tanstack/react-query';
import { nullIfNotFound, type System, systemSchema } from '#contracts';
import { api } from './api.ts';
import { queryClient, useApiQuery } from './query-client.ts';

const REFRESH_EVERY_MS = 2000;
const SYSTEM_KEY = ['system'];

export function useSystem(): UseQueryResult<System> {
  return useApiQuery(SYSTEM_KEY, '/api/system', systemSchema, { pollMs: REFRESH_EVERY_MS, gcTime: 0 });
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
        // A 404 means that the message was handled or dropped after the page was last refreshed.
        await api.request(setAsidePath(id) + suffix, { method }).catch(nullIfNotFound);
      }
    },
    onSettled: () => queryClient.invalidateQueries({ queryKey: SYSTEM_KEY }),
  });
}
