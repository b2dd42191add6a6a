import { useNavigate } from '@tanstack/react-router';
import { useStartMatch } from '../client/mutations.ts';
import { seatStore } from '../play/seat-store.ts';
import { unwatched } from '../replay/use-playback.ts';

/** Starts a match, takes its `human` seats and opens its page. */
export function useStartAndOpenMatch(): ReturnType<typeof useStartMatch> {
  const navigate = useNavigate();
  return useStartMatch((started) => {
    const id = started.game_id;
    seatStore.keep(started);
    unwatched.add(id);
    return navigate({ to: '/matches/$id', params: { id } });
  });
}
