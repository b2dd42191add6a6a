export { firstBytes, lastBytes } from './clip.ts';
export { type AllowList, BASIC_VARIABLES, type Environment, pickVariables } from './environment.ts';
export { findProgram } from './find-program.ts';
export { type Ending, failureOf, type ProcessResult, runProcess } from './run.ts';
export { withScratchFolder } from './scratch.ts';
