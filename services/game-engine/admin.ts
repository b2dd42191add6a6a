/** What the `agora` command and the development tools may use of this service. */
export { gameEngine } from './app.ts';
export { positionAt } from './exams/bank.ts';
export { openingAt } from './tournaments/openings.ts';
