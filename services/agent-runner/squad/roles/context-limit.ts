/** The default number of tokens that a role's conversation may reach before it starts afresh. */
import type { Role } from '#contracts';
import type { Model } from '../../models/model.ts';
import type { ContextWindow } from '../../models/server.ts';

const DEFAULT_TOKENS = { sdk: 150_000, api: 100_000, unknownLocalServer: 30_000 };
/**
 * The largest share of a model's context window that a conversation may fill. Its size is known only after a call, so
 * the rest is kept free for tool results and the next reply.
 */
const SHARE_OF_WINDOW = 0.75;

export interface ContextLimit {
  tokens: number;
  /** Tells the user how to raise the limit. */
  remedy: string;
}

/** The default for a role's `context_tokens`. */
export function defaultContextTokens(model: Model | null, window: ContextWindow | undefined): number {
  if (!model) return DEFAULT_TOKENS.sdk;
  if (!window && model.config.endpoint.localServer) return DEFAULT_TOKENS.unknownLocalServer;
  const listed = (model.isHosted && model.pricing.contextTokens) || Number.POSITIVE_INFINITY;
  return Math.min(DEFAULT_TOKENS.api, Math.floor(listed * SHARE_OF_WINDOW));
}

export function contextLimitOf(wantedTokens: number, window: ContextWindow | undefined): ContextLimit {
  if (window && window.tokens < windowFor(wantedTokens))
    return { tokens: Math.floor(window.tokens * SHARE_OF_WINDOW), remedy: window.remedy };
  return {
    tokens: wantedTokens,
    remedy: `The role's "context_tokens" is ${wantedTokens}. Raise that in the agents file.`,
  };
}

/** The context window that a conversation of this size needs. */
export function windowFor(conversationTokens: number): number {
  return Math.ceil(conversationTokens / SHARE_OF_WINDOW);
}

export function whyOversized(role: Role, tokens: number, limit: ContextLimit): string {
  return `A fresh conversation of the ${role} takes ${tokens} tokens, and there is room for ${limit.tokens}. ${limit.remedy}`;
}
