import { type Metrics, metric } from '#kit';
import type { Drivers } from './tasks/executor-pool.ts';

const TASKS = metric('a2a_tasks', 'Tasks that are being driven.');

export function watchTasks(metrics: Metrics, drivers: Drivers): void {
  metrics.gauge(TASKS, () => [[[], drivers.size]]);
}
