/** Folds a match's stream into what a spectator knows about it. */
import type { MatchSummary, Moves, Player, StreamEvent, StreamEventName } from '#contracts';

type DataOf<Name extends StreamEventName> = Extract<StreamEvent, { event: Name }>['data'];
export type Thinking = DataOf<'agent_thinking'>;
export type Rejection = DataOf<'error'>;

export interface Heard {
  moves: Moves;
  thinking: Thinking | null;
  rejections: readonly Rejection[];
  latencyMsByPly: Readonly<Record<number, number>>;
  timeoutMsByPlayer: Readonly<Partial<Record<Player, number>>>;
  ending: DataOf<'game_over'> | null;
}

export type LiveMatch = MatchSummary & Omit<Heard, 'moves' | 'ending'>;

export const NOTHING_HEARD: Heard = {
  moves: [],
  thinking: null,
  rejections: [],
  latencyMsByPly: {},
  timeoutMsByPlayer: {},
  ending: null,
};

export function hear(heard: Heard, { event, data }: StreamEvent): Heard {
  switch (event) {
    case 'board_update':
      return { ...heard, moves: data.moves };
    case 'agent_thinking':
      return {
        ...heard,
        thinking: data,
        timeoutMsByPlayer: { ...heard.timeoutMsByPlayer, [data.player]: data.timeout_ms },
      };
    case 'agent_moved':
      return {
        ...heard,
        thinking: null,
        latencyMsByPly: { ...heard.latencyMsByPly, [data.ply]: data.latency_ms },
      };
    case 'error':
      return { ...heard, thinking: null, rejections: [...heard.rejections, data] };
    case 'game_over':
      return { ...heard, thinking: null, ending: data };
  }
}

/** Either of a fetched summary and the stream may be ahead of the other; the match never steps back. */
export function liveMatchOf(
  summary: MatchSummary,
  { moves: heardMoves, ending, ...heard }: Heard,
): LiveMatch {
  const moves = heardMoves.length > summary.moves.length ? [...heardMoves] : summary.moves;
  const match = { ...summary, ...heard, ...ending, moves };
  // History may have found a handicap that the events do not state.
  match.rated &&= summary.rated;
  const isOwed = match.status === 'playing' && heard.thinking?.ply === moves.length;
  return { ...match, is_draw: match.reason === 'draw', thinking: isOwed ? heard.thinking : null };
}

export function agentOf(match: MatchSummary, player: Player): string {
  return player === 'X' ? match.agent_a : match.agent_b;
}

export function rejectionsAt(match: LiveMatch, ply: number): Rejection[] {
  return match.rejections.filter((rejection) => rejection.ply === ply);
}
