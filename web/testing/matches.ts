/** Matches for unit tests, played by the real rules. */
import { type Attempt, decide, type MatchCommand, type MatchEvent, start, stateAfter } from '#contracts';

export const MATCH_ID = '0b1f6c52-7d0e-4a53-9c55-3f2f0c7a9e11';
const TIME = '2030-01-01T12:00:00.000Z';
const CONFIG_ID = '0123456789ab';

const attempt: Attempt = {
  id: MATCH_ID,
  config_id: CONFIG_ID,
  prompt: null,
  reply: '',
  stderr: null,
  started_at: TIME,
  latency_ms: 12,
  model: null,
  tokens: null,
  cost_usd: null,
};

type Step = number | 'garble' | 'cancel';

function commandOf(step: Step): MatchCommand {
  if (step === 'cancel') return { type: 'cancel', detail: 'The operator cancelled it.' };
  const fault = { kind: 'invalid_reply', message: 'The reply named no column.' } as const;
  return { type: 'answer', attempt, reading: step === 'garble' ? { fault } : { column: step } };
}

/** The log of ada against bob. */
export function logOf(steps: Step[]): MatchEvent[] {
  let last = start(
    {
      match_id: MATCH_ID,
      agent_a: 'ada',
      agent_b: 'bob',
      config_a: CONFIG_ID,
      config_b: CONFIG_ID,
      kind_a: 'command',
      kind_b: 'command',
      timeout_a_ms: 1000,
      timeout_b_ms: 2000,
      opening: [],
    },
    TIME,
  );
  const log = [last];
  for (const step of steps) {
    log.push(...decide(stateAfter(last), commandOf(step), TIME));
    last = log.at(-1) ?? last;
  }
  return log;
}
