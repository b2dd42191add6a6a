/** What a failed model call means for the turn. */
import { InvalidPromptError, MissingToolResultsError } from 'ai';
import { excerpt, type TurnEnd } from '#contracts';
import { keyRemedy } from '../../models/key.ts';
import { HttpError } from '../../models/transport.ts';
import { isOutOfCredit } from '../../players/api/fault.ts';
import { causesOf, failureOf } from '../../players/api/generate.ts';
import type { ApiModel } from './index.ts';

const MAX_QUOTED_CHARS = 400;
const OVERFLOW =
  /context.{0,24}(?:length|window|size|limit|overflow)|(?:prompt|input|conversation) (?:is )?too long|maximum (?:prompt|input) length|input token count.{0,40}exceeds|reduce the length of the messages/i;
const OVERFLOW_REMEDY =
  'A fresh conversation does not fit the model. Give it a larger context, or give the role another model.';

export interface Failure {
  end: TurnEnd;
  /** The provider turned the call away, or never got it. */
  isUnbilled: boolean;
  /** Why a fresh conversation may succeed where this one failed, if it may. */
  restartBecause?: string;
}

export function failureOfCall(error: unknown, { key, redact }: Pick<ApiModel, 'key' | 'redact'>): Failure {
  const { fault, isUnbilled = false, stderr = '' } = failureOf(error, keyRemedy(key));
  // Unlike a match's faults, a squad's are private, and so may quote the provider.
  const quoted = excerpt(redact(stderr), MAX_QUOTED_CHARS);
  if (InvalidPromptError.isInstance(error) || MissingToolResultsError.isInstance(error))
    return {
      end: { kind: 'crashed', reason: quoted },
      isUnbilled: true,
      restartBecause: 'The transcript cannot be read.',
    };
  const http = causesOf(error).find((cause) => cause instanceof HttpError);
  if (http && isOverflow(http)) {
    const end = { kind: 'refused', reason: `${OVERFLOW_REMEDY} (${quoted})` } as const;
    return { end, isUnbilled, restartBecause: "The conversation outgrew the model's context." };
  }
  const reason = `${fault?.message} (${quoted})`;
  const isLasting = fault?.kind === 'provider_refused' && !(http && isOutOfCredit(http));
  return {
    end: isLasting
      ? { kind: 'refused', reason }
      : { kind: 'outage', reason, retryAfterMs: fault?.retry_after_ms },
    isUnbilled,
  };
}

/** Some local servers say it with a 500. A 429 that speaks of sizes is a rate limit. */
function isOverflow({ status, message }: HttpError): boolean {
  return status === 413 || (status !== 429 && OVERFLOW.test(message));
}
