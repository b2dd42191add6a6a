/** What the `agora` command and the development tools may use of this service. */
export { analyst } from './app.ts';
export { SolverPool } from './pool/pool.ts';
export { Solver } from './solver/solver.ts';
