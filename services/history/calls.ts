/** A summary of each model call, without its prompt or reply. Statistics are computed from these summaries alone. */
import {
  type CallEvent,
  type Fault,
  type FaultKind,
  FORFEITS,
  type Player,
  type Spend,
  spendOf,
  type Tokens,
  type UnusedCallEvent,
} from '#contracts';

export const MAX_MODEL_CHARACTERS = 200;
/** The message of a reply that hit the token limit. In a stored fault with no `cause`, it is the only sign of that. */
const CUT_OFF_MESSAGE = 'The reply was cut off at the token limit.';

export interface Call {
  player: Player;
  outcome: 'moved' | 'unused' | FaultKind;
  latency_ms: number;
  model: string | null;
  tokens: Tokens | null;
  spend: Spend;
  cause?: Fault['cause'];
}

export function callOf(event: CallEvent | UnusedCallEvent): Call {
  const { player, attempt } = event.data;
  const played = event.type === 'agora.match.moved' ? 'moved' : 'unused';
  const fault = event.type === 'agora.match.rejected' ? event.data.fault : null;
  return {
    player,
    outcome: fault?.kind ?? played,
    latency_ms: attempt.latency_ms,
    model: attempt.model?.slice(0, MAX_MODEL_CHARACTERS) ?? null,
    tokens: attempt.tokens,
    spend: spendOf(attempt),
    cause: fault?.message === CUT_OFF_MESSAGE ? 'token_limit' : fault?.cause,
  };
}

/** Whether the call gave a reply that the match tried to use, valid or not. */
export function isReply({ outcome }: Call): boolean {
  return outcome === 'moved' || outcome === 'invalid_reply' || outcome === 'column_full';
}

/** Whether the call used tokens that the provider did not report. A call that the provider refused used none. */
export function isUnmetered({ outcome, tokens, spend }: Call): boolean {
  const isTurnedAway = outcome !== 'moved' && outcome !== 'unused' && !FORFEITS[outcome].rated;
  return tokens === null && spend.calls > 0 && !isTurnedAway;
}
