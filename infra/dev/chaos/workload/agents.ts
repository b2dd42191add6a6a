/** What the run's agora.yaml holds. */
import { KEY_VARIABLE } from '../../../cli/demo/scripted-roles.ts';

export const PAID = 'paid';
export const SHELL_BOT = 'shell';
export const SQUAD_MODEL = 'squad';
/** The tournament's agents. There are only two, so that no opening comes twice with the same agent to move. */
export const ENTRANTS = ['rook', 'pawn'];
export const TOURNAMENT_ACCOUNT = 'the tournament';

const CALLS_PER_USD = 100;
const CALLS_AT_ONCE = 8;
/** The agents' move timeout. It is shorter than a long fault, so an agent would forfeit if it kept running in one. */
const TIMEOUT_MS = 10_000;

export function usdFor(calls: number): number {
  return calls / CALLS_PER_USD;
}

export function agentsFile(modelUrl: string, bankUrl: string, strayCommand: string): object {
  const price = { call: usdFor(1) };
  const paid = (model: string): object => ({
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${modelUrl}/v1`,
    model,
    api_key_env: KEY_VARIABLE,
    concurrency: CALLS_AT_ONCE,
    price,
  });
  const player = { prompt: 'Moves: {moves}', timeout_ms: TIMEOUT_MS };
  return {
    agents: {
      ...Object.fromEntries([PAID, ...ENTRANTS].map((name) => [name, { ...paid(name), ...player }])),
      [SQUAD_MODEL]: paid(SQUAD_MODEL),
      // It plays the first open column, and leaves a process for the runner to end.
      [SHELL_BOT]: {
        kind: 'command',
        command: ['sh', '-c', `${strayCommand} >/dev/null 2>&1 & sleep 0.4; cut -c1`],
        prompt: '{open_columns}',
        timeout_ms: TIMEOUT_MS,
      },
    },
    squad: { default: { agent: SQUAD_MODEL, price }, director: { mcp: { bank: { url: bankUrl } } } },
  };
}
