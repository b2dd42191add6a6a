/** Decides how a failed model call ends a squad agent's turn, for both the API driver and the SDK driver. */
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

/** How a turn stops after this failure. `evidence` may quote the provider, because a mission's errors are private. */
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
