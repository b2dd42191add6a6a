/** Queries of tournaments. */
import type { UseQueryResult } from '@tanstack/react-query';
import {
  type Listing,
  type Paging,
  type TournamentSummary,
  type TournamentView,
  tournamentSummarySchema,
  tournamentViewSchema,
} from '#contracts';
import { useApiQuery } from './query-client.ts';
import { useRunList } from './runs.ts';

export function useTournamentList(paging: Paging): UseQueryResult<Listing<TournamentSummary>> {
  return useRunList('tournament', tournamentSummarySchema, paging);
}

export function useTournament(id: string, pollMs: number | false = false): UseQueryResult<TournamentView> {
  // Do not cache the tournament: the event stream updates the page but not the cache, which would be outdated.
  return useApiQuery(['tournament', id], `/api/tournaments/${id}`, tournamentViewSchema, {
    pollMs,
    gcTime: 0,
  });
}
