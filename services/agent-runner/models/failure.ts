/** Why a model call gave no answer. A failure's message is public, so it never quotes the provider's response. */

export type FailureKind =
  /** A temporary failure, which a retry may fix. */
  | 'outage'
  /** A quota is used up, and will reset later. */
  | 'quota'
  /** A permanent failure, until the operator changes something. */
  | 'refused'
  /** The provider rejected the request, and we cannot tell why. */
  | 'bad_request'
  /** The provider rejects an earlier message of the conversation. */
  | 'bad_history'
  /** The conversation is too large for the server or the plan. */
  | 'too_large'
  /** This reply is unusable, but another try may work. */
  | 'bad_generation'
  | 'tool_call_as_text'
  | 'token_limit';

export interface Failure {
  kind: FailureKind;
  /** What went wrong, and how to fix it where that is known. */
  message: string;
  retryAfterMs?: number;
}

export function contextFilled(remedy: string): Failure {
  return {
    kind: 'too_large',
    message: `The prompt and its reply did not fit the model's context. ${remedy}`,
  };
}

export const UNREACHABLE: Failure = {
  kind: 'outage',
  message:
    'The model provider cannot be reached. Check that it is running, and its address in the agents file.',
};
export const BROKEN_OFF: Failure = { kind: 'outage', message: 'The model provider broke off its response.' };
export const NOT_A_RESPONSE: Failure = {
  kind: 'outage',
  message:
    'The model provider sent a malformed response. If that lasts, check "provider" and "base_url" in the agents file.',
};
/** The failure for a malformed response that reported usage. The model did run, so this is not an outage. */
export const MALFORMED: Failure = { ...NOT_A_RESPONSE, kind: 'bad_generation' };
export const EMPTY: Failure = { kind: 'outage', message: 'The model provider sent an empty response.' };
export const RESPONSE_TOO_LARGE: Failure = {
  kind: 'refused',
  message: 'The model gave a longer answer than is allowed. Set "max_tokens" in the agents file.',
};
export const TOKEN_LIMIT: Failure = {
  kind: 'token_limit',
  message: 'The reply was cut off at the token limit. Raise "max_tokens", or lower "reasoning_effort".',
};
export const BLOCKED: Failure = {
  kind: 'refused',
  message:
    "The model refused to answer, or its provider's safety filter blocked the call. Reword the prompt or the goal, or choose another model.",
};
export const UNPARSABLE_OUTPUT: Failure = {
  kind: 'bad_generation',
  message:
    'The model wrote a tool call or other output that its server could not parse. If that lasts, choose another model.',
};
export const TOOL_CALL_AS_TEXT: Failure = {
  kind: 'tool_call_as_text',
  message:
    "The model's server returns tool calls as text. Turn on its tool-call parser (--jinja in llama.cpp, --enable-auto-tool-choice and --tool-call-parser in vLLM), or choose a model whose template supports tools.",
};
export const TOOLS_DROPPED: Failure = {
  kind: 'refused',
  message:
    "The model's chat template does not support tools, so the server never shows them to it. Start llama-server with a --chat-template-file that does, or choose another model.",
};
