import { ANALYSE, accept, BEST_COLUMNS, FIND_LEVELS, RESULT_LOG, SOLVE_POSITIONS } from '#contracts';
import { type App, EventLog, LogConsumer, type Service } from '#kit';
import { AnalysisCache } from './analysis-cache.ts';
import { type AnalystConfig, analystConfigSchema } from './config.ts';
import { gradeResults } from './grade-results.ts';
import { SolverPool } from './pool/pool.ts';
import { watchPool } from './telemetry.ts';

export const analyst: Service<AnalystConfig> = {
  name: 'analyst',
  configSchema: analystConfigSchema,
  async assemble({ config, bus, log, signal, run, serve }): Promise<App> {
    const pool = new SolverPool({ threads: config.AGORA_ANALYST_THREADS });
    const analyses = new AnalysisCache(pool, signal);
    const grader = { pool, log, signal, results: new EventLog(bus, RESULT_LOG) };
    serve(ANALYSE, (question, abandoned) => analyses.analyse(question, abandoned));
    serve(BEST_COLUMNS, ({ moves }, abandoned) => analyses.bestColumns(moves, abandoned));
    serve(SOLVE_POSITIONS, async (positions, abandoned) =>
      accept(positions.length === 0 ? [] : await pool.run('analyseEach', positions, 'backlog', abandoned)),
    );
    serve(FIND_LEVELS, async (game, abandoned) =>
      accept(await pool.run('levels', game, 'backlog', abandoned)),
    );
    // Grade two matches for each solver thread at a time. Small batches spread a backlog over the replicas.
    const consumer = new LogConsumer(bus, RESULT_LOG, 'analyst');
    run(consumer.run(signal, (batch) => gradeResults(grader, batch), 2 * pool.size));

    watchPool(bus.metrics, pool);
    return { close: () => pool.close() };
  },
};
