import { DEFAULT_MOVE_TIMEOUT_MS } from '#contracts';
import type { Bot } from '../bots/bot.ts';
import { MINIMAX_DEPTH, minimaxBot } from '../bots/minimax.ts';
import { greedyBot, randomBot } from '../bots/simple.ts';
import { type Agent, configIdOf } from './agent.ts';

/** Raise a bot's version when its play changes, so that its record starts anew. */
function builtIn(id: string, version: number, bot: Bot, description: string): Agent {
  const configId = configIdOf('builtin', id, version);
  return {
    id,
    kind: 'builtin',
    model: null,
    description,
    timeout_ms: DEFAULT_MOVE_TIMEOUT_MS,
    player: {
      ask: async ({ moves }) => ({ reply: String(bot(moves, Math.random)) }),
      diagnose: async () => null,
    },
    identify: async () => configId,
    redact: (text) => text,
  };
}

export const BUILT_IN_AGENTS: readonly Agent[] = [
  builtIn('random', 1, randomBot, 'Drops a disc in any open column.'),
  builtIn('greedy', 1, greedyBot, 'Wins or blocks when it can, and otherwise plays at random.'),
  builtIn('minimax', 1, minimaxBot, `Looks ${MINIMAX_DEPTH} moves ahead.`),
];

export const RESERVED_IDS: readonly string[] = [
  ...BUILT_IN_AGENTS.map((agent) => agent.id),
  'perfect',
  'human',
];
