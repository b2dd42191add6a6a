/** What the `agora` command and the development tools may use of this service. */
export { analyst } from './app.ts';
export { shortlistsOf } from './judge/level.ts';
export { SolverPool } from './pool/pool.ts';
export { Solver } from './solver/solver.ts';
