/** What the `agora` command and the development tools may use of this service. */
export { history } from './app.ts';
export { type Encounter, rate } from './ratings/bradley-terry.ts';
export { addTallies } from './ratings/tally.ts';
export { sumTotals } from './ratings/totals.ts';
export { printCursor } from './store/cursor.ts';
export { readMatchRecords } from './store/match-records.ts';
export { MIGRATIONS } from './store/migrations/index.ts';
export type { Database, Tables } from './store/tables.ts';
export { addCopies, addToTotals } from './store/tallies/add.ts';
export { gamesOf, talliesOf } from './store/tallies/contributions.ts';
export { withPlayers } from './store/tallies/seats.ts';
