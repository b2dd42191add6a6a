/** Bodies of the HTTP routes that no other module owns. */

import { z } from 'zod';
import { agentIdSchema, moveTimeoutMsSchema } from './agents.ts';
import { positionSchema } from './analysis.ts';
import { boardOf, boardSchema, columnSchema, playerAt, playerSchema } from './board.ts';
import { matchSummarySchema, summaryOf } from './history.ts';
import { matchIdSchema } from './match.ts';
import type { MatchEvent } from './match-events.ts';

// Strict, because a misspelt `move_timeout_ms` would quietly play a paid match under the wrong clock.
export const startRequestSchema = z.strictObject({
  agent_a: agentIdSchema.describe('Plays X, and starts.'),
  agent_b: agentIdSchema.describe('Plays O.'),
  opening: positionSchema
    .optional()
    .describe('Moves made before the agents take over. The match is then unrated.'),
  move_timeout_ms: moveTimeoutMsSchema
    .optional()
    .describe("Replaces both agents' own timeouts. The match is then unrated."),
  rated: z.boolean().optional().describe('False keeps the match out of the ratings. True overrides nothing.'),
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

export const sessionSchema = z.object({
  token_required: z.boolean(),
  operator: z.boolean().describe('Whether this caller may start matches and read prompts.'),
  services: z.array(z.string()).describe('The services that this stack is meant to run.'),
});
export type Session = z.infer<typeof sessionSchema>;

export const signInRequestSchema = z.object({ token: z.string() });

export const readinessSchema = z.object({
  ready: z.boolean(),
  services: z.record(z.string(), z.string()).describe('"ok", or what is wrong, for each started service.'),
});
export type Readiness = z.infer<typeof readinessSchema>;

export const configProblemsSchema = z.array(z.string());
