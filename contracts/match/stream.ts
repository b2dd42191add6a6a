/** The server-sent events for spectators. They are derived from the log, so they are the same live and later. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { faultKindSchema } from '../agents/attempt.ts';
import {
  boardOf,
  boardSchema,
  cellSchema,
  columnSchema,
  lastCell,
  movesSchema,
  playerAt,
  playerSchema,
} from '../game/board.ts';
import type { MatchEvent } from './events.ts';
import { matchIdSchema, matchStatusSchema, outcomeSchema, seatOf } from './match.ts';
import { isMoveOwed } from './rules.ts';

const gameShape = { game_id: matchIdSchema };
const turnShape = { ...gameShape, agent: agentIdSchema, player: playerSchema, ply: z.int() };

export const streamDataSchemas = {
  board_update: z.object({
    ...gameShape,
    board: boardSchema,
    moves: movesSchema,
    current_player: playerSchema,
    last_move: cellSchema.nullable(),
  }),
  agent_thinking: z.object({
    ...turnShape,
    since: z.iso
      .datetime()
      .describe('When the turn began. The timeout starts later, when the agent is called.'),
    timeout_ms: z.int(),
  }),
  agent_moved: z.object({ ...turnShape, column: columnSchema, latency_ms: z.number() }),
  error: z.object({ ...turnShape, kind: faultKindSchema, message: z.string() }),
  game_over: outcomeSchema.extend({
    ...gameShape,
    status: matchStatusSchema,
    rated: z.boolean(),
    unrated_reason: z.string().optional(),
  }),
};
export type StreamEventName = keyof typeof streamDataSchemas;
export type StreamEvent = {
  [Name in StreamEventName]: { event: Name; data: z.infer<(typeof streamDataSchemas)[Name]> };
}[StreamEventName];

/** Reads one server-sent event. Null for a name that this release does not know. */
export function parseStreamEvent(event: string, json: string): StreamEvent | null {
  if (!Object.hasOwn(streamDataSchemas, event)) return null;
  return { event, data: streamDataSchemas[event as StreamEventName].parse(JSON.parse(json)) } as StreamEvent;
}

export function streamEventsOf(event: MatchEvent): StreamEvent[] {
  const game_id = event.data.match_id;
  switch (event.type) {
    case 'agora.match.started':
      return [boardUpdate(event), ...thinking(event)];
    case 'agora.match.moved': {
      const { agent, player, ply, column, attempt } = event.data;
      const data = { game_id, agent, player, ply, column, latency_ms: attempt.latency_ms };
      return [{ event: 'agent_moved', data }, boardUpdate(event), ...thinking(event)];
    }
    case 'agora.match.rejected': {
      const { agent, player, ply, fault } = event.data;
      const data = { game_id, agent, player, ply, kind: fault.kind, message: fault.message };
      return [{ event: 'error', data }, ...thinking(event)];
    }
    case 'agora.match.ended':
      return [{ event: 'game_over', data: streamDataSchemas.game_over.parse({ game_id, ...event.data }) }];
  }
}

function boardUpdate({ data: { match_id, moves } }: MatchEvent): StreamEvent {
  return {
    event: 'board_update',
    data: {
      game_id: match_id,
      board: boardOf(moves),
      moves,
      current_player: playerAt(moves.length),
      last_move: lastCell(moves),
    },
  };
}

function thinking({ data: state, time }: MatchEvent): StreamEvent[] {
  if (!isMoveOwed(state)) return [];
  const ply = state.moves.length;
  const player = playerAt(ply);
  const { id: agent, timeout_ms } = seatOf(state, player);
  return [
    {
      event: 'agent_thinking',
      data: { game_id: state.match_id, agent, player, ply, since: time, timeout_ms },
    },
  ];
}
