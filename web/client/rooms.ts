import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type ChatMessage, chatMessageSchema, type WorldView, worldViewSchema } from '#contracts';
import { api } from './api.ts';
import { pollEvery } from './query-client.ts';

/** A socket can die in silence, and a page that trusted it alone would then stand still. */
const SAFETY_POLL_MS = 30_000;

export const ROOMS_KEY = ['rooms'];
export const WORLD_KEY = [...ROOMS_KEY, 'world'];

export function useWorld(pollMs = SAFETY_POLL_MS): UseQueryResult<WorldView> {
  return useQuery({
    queryKey: WORLD_KEY,
    queryFn: () => api.get('/api/rooms', worldViewSchema),
    refetchInterval: pollEvery(pollMs),
  });
}

export function useRoomHistory(roomId: string): UseQueryResult<ChatMessage[]> {
  return useQuery({
    queryKey: [...ROOMS_KEY, 'messages', roomId],
    queryFn: () => api.get(`/api/rooms/${encodeURIComponent(roomId)}/messages`, chatMessageSchema.array()),
    refetchInterval: pollEvery(SAFETY_POLL_MS),
    gcTime: 0,
  });
}
