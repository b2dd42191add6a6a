/** Simulated exam players whose true scores are known exactly, for the tests of intervals and verdicts. */
import { meanBy } from 'es-toolkit';
import { LEVEL_CYCLE, type ScoredAnswer } from '../index.ts';

/** The probability that a player works out a position of this level. Otherwise it guesses. */
export type Skill = (level: number) => number;

const CHANCE = 1 / 7;

/** Marsaglia's xorshift, with a multiplication to mix its output. contracts/ may not import the kit's generator. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x9e3779bb) >>> 0) / 2 ** 32;
  };
}

export function trueScoreOf(skill: Skill): number {
  return 100 * meanBy(LEVEL_CYCLE, skill);
}

/** A player that is as good at every level. */
export function flat(score: number): Skill {
  return () => score / 100;
}

/** A player with this true score, whose skill fades over about `width` levels on either side of its horizon. */
export function fading(score: number, width: number): Skill {
  const withHorizon =
    (horizon: number): Skill =>
    (level) =>
      1 / (1 + Math.exp((level - horizon) / width));
  let horizon = 0;
  for (let step = 32; step > 1e-6; step /= 2)
    horizon += trueScoreOf(withHorizon(horizon)) < score ? step : -step;
  return withHorizon(horizon);
}

/** The answer to an exam's position. `luck` is from 0 to 1, and two players that share it err together. */
export function simulatedAnswer(skill: Skill, number: number, luck: number): ScoredAnswer {
  const level = LEVEL_CYCLE[number % LEVEL_CYCLE.length] ?? 1;
  // Four discs leave every column open, and are enough to make each position of an exam distinct.
  const moves = [1, 7, 49, 343].map((place) => Math.floor(number / place) % 7);
  const isRight = luck < CHANCE + (1 - CHANCE) * skill(level);
  return { position: { moves, best_columns: [0], level }, outcome: isRight ? 'right' : 'wrong' };
}
