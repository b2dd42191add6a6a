import { z } from 'zod';
import { agentIdSchema, configurationSchema } from '../agents/agents.ts';
import { attemptSchema, faultSchema } from '../agents/attempt.ts';
import { cloudEventSchema } from '../bus/cloud-event.ts';
import { columnSchema, playerSchema } from '../game/board.ts';
import {
  type MatchState,
  matchIdSchema,
  matchStateSchema,
  outcomeSchema,
  tournamentIdSchema,
} from './match.ts';

const callShape = { player: playerSchema, agent: agentIdSchema, ply: z.int(), attempt: attemptSchema };

const startedSchema = cloudEventSchema(
  'agora.match.started',
  matchStateSchema.extend({ configuration_a: configurationSchema, configuration_b: configurationSchema }),
).describe('A match began.');

const movedSchema = cloudEventSchema(
  'agora.match.moved',
  matchStateSchema.extend({ ...callShape, column: columnSchema }),
).describe('An agent dropped a disc.');

const rejectedSchema = cloudEventSchema(
  'agora.match.rejected',
  matchStateSchema.extend({ ...callShape, fault: faultSchema }),
).describe('A call gave no move. The agent is asked again, or the match ends.');

const endedSchema = cloudEventSchema(
  'agora.match.ended',
  matchStateSchema.extend(outcomeSchema.shape),
).describe("The match's last event.");

export const matchEventSchema = z.discriminatedUnion('type', [
  startedSchema,
  movedSchema,
  rejectedSchema,
  endedSchema,
]);
export type MatchEvent = z.infer<typeof matchEventSchema>;
export type CallEvent = z.infer<typeof movedSchema | typeof rejectedSchema>;

export function isCall(event: MatchEvent): event is CallEvent {
  return event.type === 'agora.match.moved' || event.type === 'agora.match.rejected';
}

const STATE_FIELDS = matchStateSchema.keyof().options;

/** The state of a match just after an event, without the event's own fields. */
export function stateAfter({ data }: MatchEvent): MatchState {
  const state: Partial<Record<keyof MatchState, unknown>> = {};
  for (const field of STATE_FIELDS) state[field] = data[field];
  return state as MatchState;
}

export const unusedCallEventSchema = cloudEventSchema(
  'agora.call.unused',
  z.object({
    match_id: matchIdSchema,
    ...callShape,
    charge_to: z
      .object({ tournament_id: tournamentIdSchema, after_seq: z.int() })
      .optional()
      .describe(
        "The match's tournament, and the sequence in the tournament's log after which the charge is stored.",
      ),
  }),
).describe('A call was made, and perhaps paid for, but the match had moved on or been cancelled.');
export type UnusedCallEvent = z.infer<typeof unusedCallEventSchema>;

export const MATCH_LOG = {
  stream: 'MATCHES',
  prefix: 'agora.v1.match',
  schema: matchEventSchema,
  description: 'Every event of every match, in order.',
};

export const UNUSED_CALL_LOG = {
  stream: 'UNUSED_CALLS',
  prefix: 'agora.private.v1.unused-call',
  schema: unusedCallEventSchema,
  description: 'Calls that played no move, kept for their cost.',
};
