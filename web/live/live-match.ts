/** Builds a match's current state from its stream of events. */
import type { MatchSummary, Moves, Player, StreamEvent, StreamEventName } from '#contracts';

type DataOf<Name extends StreamEventName> = Extract<StreamEvent, { event: Name }>['data'];
export type Thinking = DataOf<'agent_thinking'>;
export type Rejection = DataOf<'error'>;

export interface StreamState {
  moves: Moves;
  thinking: Thinking | null;
  rejections: readonly Rejection[];
  latencyMsByPly: Readonly<Record<number, number>>;
  timeoutMsByPlayer: Readonly<Partial<Record<Player, number>>>;
  ending: DataOf<'game_over'> | null;
}

export type LiveMatch = MatchSummary & Omit<StreamState, 'moves' | 'ending'>;

export const INITIAL_STREAM_STATE: StreamState = {
  moves: [],
  thinking: null,
  rejections: [],
  latencyMsByPly: {},
  timeoutMsByPlayer: {},
  ending: null,
};

export function applyEvent(streamed: StreamState, { event, data }: StreamEvent): StreamState {
  switch (event) {
    case 'board_update':
      return { ...streamed, moves: data.moves };
    case 'agent_thinking':
      return {
        ...streamed,
        thinking: data,
        timeoutMsByPlayer: { ...streamed.timeoutMsByPlayer, [data.player]: data.timeout_ms },
      };
    case 'agent_moved':
      return {
        ...streamed,
        thinking: null,
        latencyMsByPly: { ...streamed.latencyMsByPly, [data.ply]: data.latency_ms },
      };
    case 'error':
      return { ...streamed, thinking: null, rejections: [...streamed.rejections, data] };
    case 'game_over':
      return { ...streamed, thinking: null, ending: data };
  }
}

/** Merges a fetched summary with the stream's state. Either may be newer, so the longer list of moves wins. */
export function liveMatchOf(
  summary: MatchSummary,
  { moves: streamedMoves, ending, ...streamed }: StreamState,
): LiveMatch {
  const moves = streamedMoves.length > summary.moves.length ? [...streamedMoves] : summary.moves;
  const match = { ...summary, ...streamed, ...ending, moves };
  // The history service may have marked the match as unrated, for a reason that the events do not carry.
  match.rated &&= summary.rated;
  const isWaiting = match.status === 'playing' && streamed.thinking?.ply === moves.length;
  return { ...match, is_draw: match.reason === 'draw', thinking: isWaiting ? streamed.thinking : null };
}

export function agentOf(match: MatchSummary, player: Player): string {
  return player === 'X' ? match.agent_a : match.agent_b;
}

export function rejectionsAt(match: LiveMatch, ply: number): Rejection[] {
  return match.rejections.filter((rejection) => rejection.ply === ply);
}
