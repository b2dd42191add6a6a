import { LRUCache } from 'lru-cache';
import { ANALYSE, type Analysis, accept, BEST_COLUMNS, type Moves, type Result, refuse } from '#contracts';
import { timeoutController } from '#kit';
import type { SolverPool } from './pool/pool.ts';
import type { TaskInput, TaskName, TaskOutput } from './pool/tasks.ts';

export const MAX_OPEN_ANALYSES = 16;
const MAX_OPEN_MOVES = 1024;
const MAX_CACHED_ANSWERS = 20_000;
/** A search stops this long before the request's timeout, so that the caller gets a reason. */
const REPLY_MARGIN_MS = 1000;

const LIMITS = {
  person: { open: MAX_OPEN_ANALYSES, ms: ANALYSE.timeoutMs - REPLY_MARGIN_MS },
  player: { open: MAX_OPEN_MOVES, ms: BEST_COLUMNS.timeoutMs - REPLY_MARGIN_MS },
};

/** Answers analysis requests from a cache or the solver pool, and refuses them when too many are in progress. */
export class AnalysisCache {
  readonly #pool: SolverPool;
  readonly #stopping: AbortSignal;
  readonly #answers = new LRUCache<string, object>({ max: MAX_CACHED_ANSWERS });

  constructor(pool: SolverPool, stopping: AbortSignal) {
    this.#pool = pool;
    this.#stopping = stopping;
  }

  analyse(question: { moves: Moves; distance: boolean }, abandoned: AbortSignal): Promise<Result<Analysis>> {
    const key = `${question.distance ? 'distance' : 'value'} ${question.moves.join('')}`;
    return this.#answer(key, 'analyse', question, 'person', abandoned);
  }

  bestColumns(moves: Moves, abandoned: AbortSignal): Promise<Result<number[]>> {
    return this.#answer(`best ${moves.join('')}`, 'bestColumns', moves, 'player', abandoned);
  }

  async #answer<Name extends TaskName>(
    key: string,
    name: Name,
    input: TaskInput<Name>,
    urgency: keyof typeof LIMITS,
    abandoned: AbortSignal,
  ): Promise<Result<TaskOutput<Name>>> {
    const cached = this.#answers.get(key);
    if (cached) return accept(cached as TaskOutput<Name>);
    const limit = LIMITS[urgency];
    if (this.#pool.load(urgency) >= limit.open) {
      return refuse(429, `The analyst is already working on ${limit.open} positions. Try again shortly.`);
    }
    const wanted = timeoutController(limit.ms, abandoned, this.#stopping);
    try {
      const answer = await this.#pool.run(name, input, urgency, wanted.signal);
      this.#answers.set(key, answer);
      return accept(answer);
    } catch (error) {
      if (!wanted.signal.aborted) throw error;
      return refuse(
        503,
        `The analyst service stopped before it had solved this; it gives a position ${limit.ms / 1000} s. Asking again builds on what it found.`,
      );
    } finally {
      wanted.abort();
    }
  }
}
