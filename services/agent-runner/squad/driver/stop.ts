/** What a failed model call means for a turn, on either driver. */
import type { TurnEnd } from '#contracts';
import type { Failure } from '../../models/failure.ts';

/** The conversation cannot go on, but a fresh one may. */
interface Restart {
  kind: 'restart';
  reason: string;
  /** The reason to give for pausing the mission if a fresh conversation fails in the same way. */
  refusal: string;
}

export type Stop = TurnEnd | Restart;

export const UNREADABLE: Restart = {
  kind: 'restart',
  reason: 'The stored conversation cannot be resumed.',
  refusal: 'A fresh conversation cannot be sent to the model. Choose another model.',
};

/** `evidence` may quote the provider, because a mission's errors are private, unlike a match's faults. */
export function stopFor({ kind, message, retryAfterMs }: Failure, evidence = ''): Stop {
  const reason = evidence ? `${message} (${evidence})` : message;
  switch (kind) {
    case 'outage':
    case 'quota':
      return { kind: 'outage', reason, ...(retryAfterMs !== undefined && { retryAfterMs }) };
    case 'too_large':
      return { kind: 'restart', reason: 'The conversation outgrew what the model takes.', refusal: reason };
    case 'bad_history':
      return {
        kind: 'restart',
        reason: 'The model provider does not accept the conversation.',
        refusal: reason,
      };
    default:
      return { kind: 'refused', reason };
  }
}
