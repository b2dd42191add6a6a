/** What an agent's calls are expected to cost, before any has been measured. */
import type { Price, RosterEntry } from './agents.ts';
import type { Tokens } from './attempt.ts';

/** The assumed number of moves by one agent in a game that nobody forfeits. */
export const ASSUMED_MOVES_PER_GAME = 10;

const ASSUMED_INPUT_TOKENS = { api: 150, other: 1500 };
const ASSUMED_ANSWER_TOKENS = 1000;
/** Output tokens assumed for one call of a reasoning model. A recorded game of Gemini 3 Flash averaged 20,778 a move. */
const ASSUMED_REASONING_TOKENS = 20_000;
/** Guessed output tokens for the lower reasoning efforts. */
const ASSUMED_TOKENS_BY_EFFORT = new Map([
  ['none', ASSUMED_ANSWER_TOKENS],
  ['minimal', ASSUMED_ANSWER_TOKENS],
  ['low', 5000],
  ['medium', 10_000],
]);

export function assumedTokensOf({ kind, reasoning, max_tokens = Infinity }: RosterEntry): Tokens {
  // Agent CLIs count as reasoning models, because each one's default model is.
  const output =
    reasoning || kind === 'cli'
      ? (ASSUMED_TOKENS_BY_EFFORT.get(reasoning?.effort ?? '') ?? ASSUMED_REASONING_TOKENS)
      : ASSUMED_ANSWER_TOKENS;
  return {
    input: ASSUMED_INPUT_TOKENS[kind === 'api' ? 'api' : 'other'],
    output: Math.min(output, max_tokens),
  };
}

/** The guessed cost of one call in dollars, or null for an agent without a price. */
export function assumedCallUsd(agent: RosterEntry): number | null {
  if (agent.kind === 'builtin') return 0;
  return agent.price && callUsdAt(agent.price, assumedTokensOf(agent));
}

/** The dollar cost of a call with these tokens. Cache reads and writes with no rate of their own cost the input rate. */
export function callUsdAt(
  price: Price,
  { input, output, cached_input = 0, cache_write = 0 }: Tokens,
): number {
  const perMillion =
    (input - cached_input - cache_write) * price.input +
    cached_input * (price.cached_input ?? price.input) +
    cache_write * (price.cache_write ?? price.input) +
    output * price.output;
  return price.call + perMillion / 1e6;
}
