import type { Migration } from 'kysely';
import * as tasks from './001-tasks.ts';

/** Applied in the order of their names, each once. A released migration never changes: add another. */
export const MIGRATIONS: Record<string, Migration> = { '001-tasks': tasks };
