import { MAX_TITLE_CHARS, type Tokens, type Usage } from '#contracts';

/** Converts a call's token counts and cost to the form that END_CALL takes. */
export function usageOf(model: string, tokens: Tokens, costUsd: number | null): Usage {
  return {
    model: model.slice(0, MAX_TITLE_CHARS),
    inputTokens: tokens.input,
    outputTokens: tokens.output,
    cachedInputTokens: tokens.cached_input,
    cacheWriteTokens: tokens.cache_write,
    reasoningTokens: tokens.reasoning,
    costUsd,
  };
}
