/** Matches for unit tests, played by the real rules. */
import { decide, type MatchCommand, type MatchEvent, start, stateAfter } from '#contracts';
import { attemptOf, setupOf } from '../../contracts/testing/fixtures.ts';

export const MATCH_ID = '0b1f6c52-7d0e-4a53-9c55-3f2f0c7a9e11';
const TIME = '2030-01-01T12:00:00.000Z';

const attempt = attemptOf({ id: MATCH_ID, started_at: TIME, latency_ms: 12 });

type Step = number | 'garble' | 'cancel';

function commandOf(step: Step): MatchCommand {
  if (step === 'cancel') return { type: 'cancel', detail: 'The operator cancelled it.' };
  const fault = { kind: 'invalid_reply', message: 'The reply named no column.' } as const;
  return { type: 'answer', attempt, reading: step === 'garble' ? { fault } : { column: step } };
}

/** The log of ada against bob. */
export function logOf(steps: Step[]): MatchEvent[] {
  const setup = setupOf({ match_id: MATCH_ID, timeout_a_ms: 1000, timeout_b_ms: 2000 });
  let last = start(setup, [{}, {}], TIME);
  const log = [last];
  for (const step of steps) {
    log.push(...decide(stateAfter(last), commandOf(step), TIME));
    last = log.at(-1) ?? last;
  }
  return log;
}
