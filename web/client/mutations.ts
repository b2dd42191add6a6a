/** Everything that the dashboard changes. */
import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import {
  type Game,
  gameSchema,
  type MoveRequest,
  type StartRequest,
  type StartResponse,
  startResponseSchema,
  type VoidMark,
  voidMarkSchema,
} from '#contracts';
import { fetchJson, postOf, request } from './http.ts';
import { useCreateOnce } from './idempotency.ts';
import { queryClient } from './query-client.ts';

export function useStartMatch(
  onStarted: (started: StartResponse) => Promise<void>,
): UseMutationResult<StartResponse, Error, StartRequest> {
  return useMutation({
    mutationFn: useCreateOnce('/api/game/start', startResponseSchema),
    onSuccess: onStarted,
  });
}

export function useMove(id: string): UseMutationResult<Game, Error, MoveRequest> {
  return useMutation({
    mutationFn: (move) => fetchJson(`/api/game/${id}/move`, gameSchema, postOf(move)),
    onSuccess: (game) => queryClient.setQueryData(['game', id], game),
    // A refusal may mean that this page is behind the match.
    onError: () => void queryClient.invalidateQueries({ queryKey: ['game', id] }),
  });
}

export function useCancelMatch(id: string): UseMutationResult<Game, Error, void> {
  return useMutation({
    mutationFn: () => fetchJson(`/api/game/${id}/cancel`, gameSchema, { method: 'POST' }),
    onSuccess: (game) => queryClient.setQueryData(['game', id], game),
  });
}

export function useSetVoid(): UseMutationResult<VoidMark, Error, VoidMark> {
  return useMutation({
    mutationFn: ({ id, kind, voided }) =>
      fetchJson(`/api/${kind === 'match' ? 'game' : 'tournaments'}/${id}/void`, voidMarkSchema, {
        method: voided ? 'POST' : 'DELETE',
      }),
    // Any figure or list may have changed.
    onSuccess: () => queryClient.invalidateQueries(),
  });
}

export function useSignIn(): UseMutationResult<Response, Error, string> {
  return useMutation({
    mutationFn: (token) => request('/api/session', postOf({ token })),
    onSuccess: () => queryClient.refetchQueries({ queryKey: ['session'] }),
    gcTime: 0,
  });
}

export function useSignOut(): UseMutationResult<Response, Error, void> {
  return useMutation({
    mutationFn: () => request('/api/session', { method: 'DELETE' }),
    onSuccess: () => queryClient.refetchQueries({ queryKey: ['session'] }),
  });
}
