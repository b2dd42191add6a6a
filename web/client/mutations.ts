/** Mutations of matches and of the session. */
import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { type Game, gameSchema, type MoveRequest, type VoidMark } from '#contracts';
import { api, TIMEOUT_MS } from './api.ts';
import { queryClient } from './query-client.ts';

export function useMove(id: string): UseMutationResult<Game, Error, MoveRequest> {
  return useMutation({
    mutationFn: (move) => api.post(`/api/game/${id}/move`, move, gameSchema),
    onSuccess: (game) => queryClient.setQueryData(['game', id], game),
    // The move may have been refused because this page shows an outdated position.
    onError: () => void queryClient.invalidateQueries({ queryKey: ['game', id] }),
  });
}

export function useCancelMatch(id: string): UseMutationResult<Game, Error, void> {
  return useMutation({
    mutationFn: () => api.cancelMatch(id),
    onSuccess: (game) => queryClient.setQueryData(['game', id], game),
  });
}

export function useSetVoid(): UseMutationResult<VoidMark, Error, VoidMark> {
  return useMutation({
    mutationFn: (mark) => api.setVoid(mark, TIMEOUT_MS),
    // Voiding can change any rating or list, so refetch everything.
    onSuccess: () => queryClient.invalidateQueries(),
  });
}

export function useSignIn(): UseMutationResult<Response, Error, string> {
  return useMutation({
    mutationFn: (token) => api.request('/api/session', { method: 'POST', body: { token } }),
    onSuccess: () => queryClient.refetchQueries({ queryKey: ['session'] }),
    gcTime: 0,
  });
}

export function useSignOut(): UseMutationResult<Response, Error, void> {
  return useMutation({
    mutationFn: () => api.request('/api/session', { method: 'DELETE' }),
    onSuccess: () => queryClient.refetchQueries({ queryKey: ['session'] }),
  });
}
