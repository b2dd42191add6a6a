import { type Metrics, metric } from '#kit';
import { type SolverPool, URGENCIES } from './pool/pool.ts';

const TASKS = metric('solver_tasks', 'What the solver is working on or has queued.', 'urgency');

export function watchPool(metrics: Metrics, pool: SolverPool): void {
  metrics.gauge(TASKS, () => URGENCIES.map((urgency) => [[urgency], pool.load(urgency)]));
}
