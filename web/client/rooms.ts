import type { UseQueryResult } from '@tanstack/react-query';
import { type ChatMessage, chatMessageSchema, type WorldView, worldViewSchema } from '#contracts';
import { useApiQuery } from './query-client.ts';

/** How often the rooms are refetched although a WebSocket reports changes, because that can die without closing. */
const SAFETY_POLL_MS = 30_000;

export const ROOMS_KEY = ['rooms'];
export const WORLD_KEY = [...ROOMS_KEY, 'world'];

export function useWorld(pollMs = SAFETY_POLL_MS): UseQueryResult<WorldView> {
  return useApiQuery(WORLD_KEY, '/api/rooms', worldViewSchema, { pollMs });
}

export function useRoomHistory(roomId: string): UseQueryResult<ChatMessage[]> {
  return useApiQuery(
    [...ROOMS_KEY, 'messages', roomId],
    `/api/rooms/${encodeURIComponent(roomId)}/messages`,
    chatMessageSchema.array(),
    { pollMs: SAFETY_POLL_MS, gcTime: 0 },
  );
}
