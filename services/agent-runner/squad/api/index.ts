/** A model behind an HTTP API as a squad's engine. */
import type { Model } from '../../models/model.ts';
import { sendsSubscriptionToken } from '../subscription.ts';
import type { Engine } from '../turn.ts';

export interface ApiRole {
  model: Model;
  /** A call that takes longer is taken for an outage. */
  callTimeoutMs: number;
  redact(text: string): string;
}

export function apiEngine(role: ApiRole): Engine {
  const { model } = role;
  const { endpoint, key, headers, hostEnv } = model.config;
  return {
    kind: 'api',
    model: model.config.settings.model,
    hasPrice: model.pricing.price !== null,
    usesSubscription: sendsSubscriptionToken(
      endpoint,
      [key.value, ...Object.values(headers.values)],
      hostEnv,
    ),
    contextWindow: () => model.contextWindow(),
    diagnose: async () => model.problem,
    // Loaded late, since most runners never serve a squad.
    run: async (turn) => (await import('./converse.ts')).converse(role, turn),
  };
}
