import { useNavigate } from '@tanstack/react-router';
import { useStartMatch } from '../client/mutations.ts';
import { seatStore } from '../play/seat-store.ts';

/** Matches started in this tab and not yet shown. Bots finish before their page opens; it then catches up. */
export const unwatched = new Set<string>();

/** Starts a match, takes its `human` seats and opens its page. */
export function useLaunch(): ReturnType<typeof useStartMatch> {
  const navigate = useNavigate();
  return useStartMatch((started) => {
    const id = started.game_id;
    seatStore.keep(started);
    unwatched.add(id);
    return navigate({ to: '/matches/$id', params: { id } });
  });
}
