/** What the `agora` command and the development tools may use of this service. */
export { agentRunner } from './app.ts';
export { RESERVED_IDS } from './catalog/built-in.ts';
export { checkAgents } from './catalog/check.ts';
export { agentsFileJsonSchema } from './catalog/json-schema.ts';
export { type RoleTrial, type Trial, tryAgent, tryRole, whatToTry } from './catalog/trial.ts';
export { catalogConfigSchema, runnerConfigSchema } from './config.ts';
export { PROVIDER_DEFAULTS, PROVIDER_NAMES } from './models/settings.ts';
export { CLI_NAMES } from './moves/players/cli/index.ts';
export { findProgram } from './process/index.ts';
