/** What the `agora` command and the development tools may use of this service. */
export { a2aGateway } from './app.ts';
export { urlBeside } from './store/database.ts';
export { MIGRATIONS } from './store/migrations/index.ts';
export type { EventRow } from './store/tables.ts';
export { isFinal } from './tasks/events.ts';
export { stateNamed } from './tasks/wire-format.ts';
