import { type UseMutationResult, type UseQueryResult, useMutation } from '@tanstack/react-query';
import { nullIfNotFound, type System, systemSchema } from '#contracts';
import { api } from './api.ts';
import { queryClient, useApiQuery } from './query-client.ts';

const REFRESH_EVERY_MS = 2000;
const SYSTEM_KEY = ['system'];

export function useSystem(): UseQueryResult<System> {
  return useApiQuery(SYSTEM_KEY, '/api/system', systemSchema, { pollMs: REFRESH_EVERY_MS, gcTime: 0 });
}

export function deadLetterPath(id: string): string {
  return `/api/system/set-aside/${encodeURIComponent(id)}`;
}

export interface DeadLetterAction {
  action: 'retry' | 'drop';
  ids: readonly string[];
}

export function useDeadLetterAction(): UseMutationResult<void, Error, DeadLetterAction> {
  return useMutation({
    async mutationFn({ action, ids }: DeadLetterAction): Promise<void> {
      const [suffix, method] = action === 'retry' ? ['/retry', 'POST'] : ['', 'DELETE'];
      for (const id of ids) {
        // A 404 means that the message was handled or dropped after the page was last refreshed.
        await api.request(deadLetterPath(id) + suffix, { method }).catch(nullIfNotFound);
      }
    },
    onSettled: () => queryClient.invalidateQueries({ queryKey: SYSTEM_KEY }),
  });
}
