import { type Metrics, metric } from '#kit';
import type { ExecutorPool } from './tasks/executor-pool.ts';

const TASKS = metric('a2a_tasks', 'Tasks that are being driven.');

export function watchTasks(metrics: Metrics, executors: ExecutorPool): void {
  metrics.gauge(TASKS, () => [[[], executors.size]]);
}
