import { type Metrics, metric } from '#kit';
import { type SolverPool, URGENCIES } from './pool/pool.ts';

const TASKS = metric('solver_tasks', "The solver's running and queued tasks.", 'urgency');

export function watchPool(metrics: Metrics, pool: SolverPool): void {
  metrics.gauge(TASKS, () => URGENCIES.map((urgency) => [[urgency], pool.load(urgency)]));
}
