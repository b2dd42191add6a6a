/** Everything that the dashboard changes. */
import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import {
  type Game,
  gameSchema,
  type StartRequest,
  type StartResponse,
  startResponseSchema,
} from '#contracts';
import { fetchJson, postOf, request } from './http.ts';
import { queryClient } from './query-client.ts';

/** `crypto.randomUUID` is missing on plain-http origins. */
function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function useStartMatch(
  onStarted: (id: string) => Promise<void>,
): UseMutationResult<StartResponse, Error, StartRequest> {
  // A request whose answer was lost keeps its key, so that pressing again cannot pay for a second match.
  const unanswered = useRef<{ body: string; key: string }>(null);
  return useMutation({
    mutationFn: (start) => {
      const body = JSON.stringify(start);
      if (unanswered.current?.body !== body) unanswered.current = { body, key: randomKey() };
      const headers = { 'Idempotency-Key': unanswered.current.key };
      return fetchJson('/api/game/start', startResponseSchema, postOf(start, headers));
    },
    onSuccess: ({ game_id }) => {
      unanswered.current = null;
      return onStarted(game_id);
    },
  });
}

export function useCancelMatch(id: string): UseMutationResult<Game, Error, void> {
  return useMutation({
    mutationFn: () => fetchJson(`/api/game/${id}/cancel`, gameSchema, { method: 'POST' }),
    onSuccess: (game) => queryClient.setQueryData(['game', id], game),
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
    onSuccess: async () => {
      await queryClient.refetchQueries({ queryKey: ['session'] });
      queryClient.removeQueries({ queryKey: ['match-detail'] });
    },
  });
}
