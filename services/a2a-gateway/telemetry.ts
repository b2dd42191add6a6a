import { type Metrics, metric } from '#kit';
import type { ExecutorPool } from './tasks/executor-pool.ts';

const TASKS = metric('a2a_tasks', 'A2A tasks that this replica is executing.');

export function watchTasks(metrics: Metrics, executors: ExecutorPool): void {
  metrics.gauge(TASKS, () => [[[], executors.size]]);
}
