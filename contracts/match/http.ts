/** The bodies of the HTTP routes that start, play and show a match. */

import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema } from '../agents/agents.ts';
import { positionSchema } from '../game/analysis.ts';
import { boardOf, boardSchema, columnSchema, playerAt, playerSchema } from '../game/board.ts';
import type { MatchEvent } from './events.ts';
import { matchSummarySchema, summaryOf } from './history.ts';
import { matchIdSchema } from './match.ts';

// A request to start a match. Strict, because a misspelt `move_timeout_ms` would silently be ignored in a paid match.
export const startRequestSchema = z.strictObject({
  agent_a: agentIdSchema.describe('Plays X, and starts.'),
  agent_b: agentIdSchema.describe('Plays O.'),
  opening: positionSchema
    .optional()
    .describe('Moves made before the agents take over. The match is then unrated.'),
  move_timeout_ms: moveTimeoutMsSchema
    .optional()
    .describe("Replaces both agents' own timeouts. The match is then unrated."),
  seed: z
    .int('seed is a whole number')
    .optional()
    .describe("Fixes the built-in bots' play. The match is then unrated."),
  rated: z
    .boolean()
    .optional()
    .describe('False keeps the match out of the ratings. True does not make an unrated match rated.'),
});
export type StartRequest = z.infer<typeof startRequestSchema>;

export const startResponseSchema = z.object({
  game_id: matchIdSchema,
  seat_tokens: z
    .object({ X: z.string().optional(), O: z.string().optional() })
    .optional()
    .describe('For each `human` seat, the secret that lets its holder move.'),
});
export type StartResponse = z.infer<typeof startResponseSchema>;

export const moveRequestSchema = z.strictObject({
  seat_token: z.string().max(200),
  column: columnSchema,
  ply: z.int().min(0).describe('The number of moves so far, so that a stale or doubled move is refused.'),
});
export type MoveRequest = z.infer<typeof moveRequestSchema>;

export const gameSchema = matchSummarySchema.extend({
  board: boardSchema,
  current_player: playerSchema.describe('Whose turn it is, or would have been.'),
});
export type Game = z.infer<typeof gameSchema>;

export function gameOf(event: MatchEvent): Game {
  const { moves } = event.data;
  return { ...summaryOf(event), board: boardOf(moves), current_player: playerAt(moves.length) };
}
