/** Queries for missions. Every query key begins with `squad`. */

import { type QueryKey, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { z } from 'zod';
import {
  type Checkpoint,
  checkpointSchema,
  type Listing,
  MAX_MISSION_FILES,
  type Message,
  type MissionSummary,
  type MissionView,
  messageSchema,
  missionFileSchema,
  missionSummarySchema,
  missionViewSchema,
  type Paging,
  type RoleOffer,
  roleOfferSchema,
  type SquadEvent,
  squadEventSchema,
} from '#contracts';
import { fetchListing } from './api.ts';
import { queryClient, useApiQuery } from './query-client.ts';

const ROLES_POLL_MS = 5000;
const FIRST_FEED_ITEMS = 50;
const MAX_FEED_ITEMS = 3200;

export const MISSIONS_KEY = ['squad', 'missions'];
export type MissionPart = 'view' | 'messages' | 'checkpoints' | 'files' | 'activity';

export function partKey(id: string, part: MissionPart): string[] {
  return ['squad', 'mission', id, part];
}

/** Refetches after a change. A request that is already under way may miss the change, so a second one follows it. */
export async function refetchAfterChange(queryKey: QueryKey): Promise<void> {
  const refetch = (): Promise<void> => queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
  if (queryClient.isFetching({ queryKey }) > 0) await refetch();
  await refetch();
}

export function useMissionList(paging: Paging): UseQueryResult<Listing<MissionSummary>> {
  return useQuery({
    queryKey: [...MISSIONS_KEY, paging],
    queryFn: () => fetchListing('/api/missions', missionSummarySchema, paging),
  });
}

export function useRoles(): UseQueryResult<RoleOffer[]> {
  return useApiQuery(['squad', 'roles'], '/api/squad/roles', roleOfferSchema.array(), {
    pollMs: ROLES_POLL_MS,
  });
}

export function useMission(id: string): UseQueryResult<MissionView> {
  // Do not cache the mission, or its page would open with controls for an outdated status.
  return useApiQuery(partKey(id, 'view'), `/api/missions/${id}`, missionViewSchema, { gcTime: 0 });
}

/** The newest items of one of a mission's lists. */
export interface Feed<Item> {
  query: UseQueryResult<Listing<Item>>;
  /** Loads more of the older items. Null once the feed has reached `MAX_FEED_ITEMS`. */
  showOlder: (() => void) | null;
}

/**
 * Queries the newest items of one of a mission's lists. Give the calling component the filter as its React `key`, or it
 * shows the previous filter's items while loading.
 */
function useFeed<Item>(
  id: string,
  part: MissionPart,
  schema: z.ZodType<Item>,
  filter: { agentId?: string; threadId?: string },
): Feed<Item> {
  const [limit, setLimit] = useState(FIRST_FEED_ITEMS);
  const query = useQuery({
    queryKey: [...partKey(id, part), filter, limit],
    queryFn: () => fetchListing(`/api/missions/${id}/${part}`, schema, { ...filter, limit }),
    placeholderData: (previous) => previous,
  });
  return { query, showOlder: limit < MAX_FEED_ITEMS ? () => setLimit(2 * limit) : null };
}

export function useActivity(id: string, agentId?: string): Feed<SquadEvent> {
  return useFeed(id, 'activity', squadEventSchema, { agentId });
}

export function useCheckpoints(id: string, agentId?: string): Feed<Checkpoint> {
  return useFeed(id, 'checkpoints', checkpointSchema, { agentId });
}

export function useMessages(id: string, threadId?: string): Feed<Message> {
  return useFeed(id, 'messages', messageSchema, { threadId });
}

const listedFileSchema = missionFileSchema.omit({ chunks: true });
export type ListedFile = z.infer<typeof listedFileSchema>;

export function useFiles(id: string): UseQueryResult<Listing<ListedFile>> {
  return useQuery({
    queryKey: partKey(id, 'files'),
    queryFn: () => fetchListing(`/api/missions/${id}/files`, listedFileSchema, { limit: MAX_MISSION_FILES }),
  });
}

export function fileUrl(id: string, path: string): string {
  return `/api/missions/${id}/files/${path.split('/').map(encodeURIComponent).join('/')}`;
}
