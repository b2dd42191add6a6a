import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type StartRequest, type StartResponse, startResponseSchema } from '#contracts';
import { useCreateOnce } from '../client/idempotency.ts';
import { seatStore } from '../play/seat-store.ts';
import { unwatched } from '../replay/use-playback.ts';

/** Starts a match, takes its `human` seats and opens its page. */
export function useStartAndOpenMatch(): UseMutationResult<StartResponse, Error, StartRequest> {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: useCreateOnce('/api/game/start', startResponseSchema),
    onSuccess: (started) => {
      const id = started.game_id;
      seatStore.keep(started);
      unwatched.add(id);
      return navigate({ to: '/matches/$id', params: { id } });
    },
  });
}
