import { type ApiClient, gameSchema, playerAt, startResponseSchema } from '#contracts';

/** It fills the board. */
export const DRAWN_GAME = [...'010101101010232323323232454545545454666666'].map(Number);

export interface HumanMatch {
  id: string;
  /** Makes that move of the drawn game. */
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
