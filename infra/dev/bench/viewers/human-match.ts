import { type ApiClient, gameSchema, playerAt, startResponseSchema } from '#contracts';
import { DRAWN_GAME } from '../../chaos/workload/matches.ts';

export interface HumanMatch {
  id: string;
  /** Plays move number `ply` of `DRAWN_GAME`. */
  move(ply: number): Promise<unknown>;
}

/** A match between two `human` seats, which moves exactly when it is told to. */
export async function startHumanMatch(api: ApiClient): Promise<HumanMatch> {
  const seats = { agent_a: 'human', agent_b: 'human' };
  const { game_id: id, seat_tokens } = await api.create('/api/game/start', seats, startResponseSchema);
  return {
    id,
    move(ply): Promise<unknown> {
      const move = { seat_token: seat_tokens?.[playerAt(ply)], column: DRAWN_GAME[ply], ply };
      return api.post(`/api/game/${id}/move`, move, gameSchema);
    },
  };
}
