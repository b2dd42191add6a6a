/** Voiding leaves a match, a tournament or an exam out of every figure, and keeps it in history. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { playerSchema } from '../game/board.ts';
import type { TournamentState } from './tournament.ts';
import { entrantAt } from './view.ts';

export const voidMarkSchema = z.object({
  id: z.uuid(),
  kind: z.enum(['match', 'tournament', 'exam']),
  voided: z.boolean(),
});
export type VoidMark = z.infer<typeof voidMarkSchema>;

export const voidEventSchema = cloudEventSchema('agora.void.set', voidMarkSchema).describe(
  'The operator voided a match, a tournament or an exam, or undid that. The event with the latest time applies.',
);
export type VoidEvent = z.infer<typeof voidEventSchema>;

export const voidResultSchema = z
  .object({
    agent_a: agentIdSchema,
    agent_b: agentIdSchema,
    winner_player: playerSchema.nullable(),
    games: z.int(),
  })
  .describe('How many matches of a tournament with this result were voided one by one.');
export type VoidResult = z.infer<typeof voidResultSchema>;

/** Subtracts voided results, for the standings. Progress and spend still count every game that was played. */
export function withoutResults(state: TournamentState, results: readonly VoidResult[]): TournamentState {
  const gamesOf = (x: string, o: string, winner: VoidResult['winner_player']): number =>
    results.find((each) => each.agent_a === x && each.agent_b === o && each.winner_player === winner)
      ?.games ?? 0;
  const pairings = state.pairings.map((pairing) => {
    const [a, b] = [entrantAt(state, pairing.a).id, entrantAt(state, pairing.b).id];
    // Clamp at 0, because history may report a voided result a moment before the tournament has scored it.
    return {
      ...pairing,
      wins_a: Math.max(0, pairing.wins_a - gamesOf(a, b, 'X') - gamesOf(b, a, 'O')),
      wins_b: Math.max(0, pairing.wins_b - gamesOf(a, b, 'O') - gamesOf(b, a, 'X')),
      draws: Math.max(0, pairing.draws - gamesOf(a, b, null) - gamesOf(b, a, null)),
    };
  });
  return { ...state, pairings };
}

export const VOID_LOG = {
  stream: 'VOIDS',
  prefix: 'agora.private.v1.void',
  schema: voidEventSchema,
  description: 'Which matches, tournaments and exams the operator has voided. It is never purged.',
};
