/** Decides how a provider's error ends a turn that runs on the Claude Agent SDK. */
import type { TurnEnd } from '#contracts';
import { contextFilled } from '../../models/failure.ts';
import { failureOfHttp } from '../../models/http-failure.ts';
import type { HttpError } from '../../models/transport.ts';
import { type Stop, stopFor } from '../driver/stop.ts';

const CHECK_ROLE = 'Check the role\'s "model" and "env" in agora.yaml, and ANTHROPIC_BASE_URL.';
const CONTEXT_REMEDY = 'Shorten the goal, or give the role a model with a larger context.';

export const OVERFLOW = stopFor(contextFilled(CONTEXT_REMEDY));
export const UNREACHABLE: TurnEnd = { kind: 'outage', reason: 'The model provider cannot be reached.' };
export const HUNG_UP: TurnEnd = { kind: 'crashed', reason: 'The Claude Agent SDK ended in mid-call.' };

export function stopForHttp(error: HttpError, keyVariable: string): Stop {
  const failure = failureOfHttp(error, {
    key: `Check the key in ${keyVariable}.`,
    model: CHECK_ROLE,
    address: CHECK_ROLE,
    settings: CHECK_ROLE,
    context: CONTEXT_REMEDY,
  });
  // Every response has a header with the limit's reset time, so wait for that time only if a limit caused the failure.
  const isLimited = error.status === 429 || failure.kind === 'quota';
  return stopFor({
    ...failure,
    kind: failure.kind === 'bad_generation' ? 'outage' : failure.kind,
    retryAfterMs: failure.retryAfterMs ?? (isLimited ? resetInMs(error.headers) : undefined),
  });
}

/** The time until a subscription's usage limit resets, measured on the provider's clock. */
function resetInMs(headers: Headers): number | undefined {
  const resetAt = Number(headers.get('anthropic-ratelimit-unified-reset')) * 1000;
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  return resetAt > now ? resetAt - now : undefined;
}
