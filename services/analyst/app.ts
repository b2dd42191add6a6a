import { availableParallelism } from 'node:os';
import type { z } from 'zod';
import { ANALYSE, BEST_COLUMNS, RESULT_LOG } from '#contracts';
import {
  type App,
  EventLog,
  LogConsumer,
  metric,
  respond,
  type Service,
  serviceConfigSchema,
  wholeNumber,
} from '#kit';
import { Desk } from './desk.ts';
import { gradeResults } from './grade-results.ts';
import { SolverPool, URGENCIES } from './pool/pool.ts';

/** Leaves a core for the matches, and keeps a large host's memory modest. */
const DEFAULT_THREADS = Math.min(4, Math.max(1, availableParallelism() - 1));

const TASKS = metric('solver_tasks', 'What the solver is working on or has queued.', 'urgency');

const configSchema = serviceConfigSchema.extend({
  AGORA_ANALYST_THREADS: wholeNumber(1, 64).default(DEFAULT_THREADS).meta({
    description: 'Solver threads, of about 150 MB each.',
    defaultText: 'one less than the cores, from 1 to 4',
  }),
});

export const analyst: Service<z.infer<typeof configSchema>> = {
  name: 'analyst',
  configSchema,
  async assemble({ config, bus, log, signal, run }): Promise<App> {
    const pool = new SolverPool({ threads: config.AGORA_ANALYST_THREADS });
    const desk = new Desk(pool, signal);
    const grader = { pool, log, signal, results: new EventLog(bus, RESULT_LOG) };
    run(respond(bus, ANALYSE, signal, (question, abandoned) => desk.analyse(question, abandoned)));
    run(respond(bus, BEST_COLUMNS, signal, ({ moves }, abandoned) => desk.bestColumns(moves, abandoned)));
    // A small batch, so that other replicas get their share of a backlog.
    run(
      new LogConsumer(bus, RESULT_LOG, 'analyst').run(
        signal,
        (batch) => gradeResults(grader, batch),
        2 * pool.size,
      ),
    );
    bus.metrics.gauge(TASKS, () => URGENCIES.map((urgency) => [[urgency], pool.load(urgency)]));
    return { close: () => pool.close() };
  },
};
