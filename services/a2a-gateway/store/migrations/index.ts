import type { Migrations } from '#kit/postgres';
import { up as tasks } from './001-tasks.ts';
import { up as privateIds } from './002-private-ids.ts';

/** Applied in the order of their names, each once. A released migration never changes: add another. */
export const MIGRATIONS: Migrations = { '001-tasks': { up: tasks }, '002-private-ids': { up: privateIds } };
