import { DEFAULT_MOVE_TIMEOUT_MS } from '#contracts';
import type { Bus } from '#kit';
import { type Agent, configIdOf } from '../moves/agent.ts';
import { MINIMAX_DEPTH, minimaxBot } from '../moves/bots/minimax.ts';
import type { Bot } from '../moves/bots/simple.ts';
import { greedyBot, randomBot, randomFor } from '../moves/bots/simple.ts';
import { perfectPlayer } from '../moves/players/perfect.ts';
import type { Player } from '../moves/players/player.ts';

/** Defines a built-in bot. Raise `version` when its play changes, so that it gets a new `config_id` and rating. */
function builtIn(id: string, version: number, player: Player, description: string): Agent {
  const identity = {
    config_id: configIdOf('builtin', id, version),
    configuration: { kind: 'builtin', version },
  };
  return {
    id,
    kind: 'builtin',
    model: null,
    description,
    timeout_ms: DEFAULT_MOVE_TIMEOUT_MS,
    price: null,
    has_price: true,
    player,
    template: null,
    limit: null,
    identify: async () => identity,
    redact: (text) => text,
  };
}

function playerOf(bot: Bot, { isInstant = false } = {}): Player {
  return {
    isInstant,
    ask: async ({ moves, seed }) => ({ reply: String(bot(moves, randomFor(moves, seed))) }),
    diagnose: async () => null,
  };
}

export const BOTS: readonly Agent[] = [
  builtIn('random', 1, playerOf(randomBot, { isInstant: true }), 'Drops a disc in any open column.'),
  builtIn(
    'greedy',
    1,
    playerOf(greedyBot, { isInstant: true }),
    'Wins or blocks when it can, and otherwise plays at random.',
  ),
  builtIn('minimax', 1, playerOf(minimaxBot), `Looks ${MINIMAX_DEPTH} moves ahead.`),
];

export function builtInAgents(bus: Bus, hasAnalyst: boolean): Agent[] {
  return [...BOTS, builtIn('perfect', 1, perfectPlayer(bus, hasAnalyst), 'Never gives anything away.')];
}

export const RESERVED_IDS: readonly string[] = [...BOTS.map((agent) => agent.id), 'perfect', 'human'];
