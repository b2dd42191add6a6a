/** The driver for a model behind an HTTP API. */
import type { Model } from '../../models/model.ts';
import type { Driver } from '../driver/driver.ts';
import { sendsSubscriptionToken } from '../driver/subscription.ts';

export interface ApiRole {
  model: Model;
  /** A model call that takes longer than this is treated as an outage. */
  callTimeoutMs: number;
  redact(text: string): string;
}

export function apiDriver(role: ApiRole): Driver {
  const { model } = role;
  const { endpoint, key, headers, hostEnv, settings } = model.config;
  return {
    kind: 'api',
    model: settings.model,
    // The transcript format includes the model's name, because one model rejects the signed reasoning of another.
    format: `ai-sdk-6/${settings.provider}/${settings.model}`,
    hasPrice: model.pricing.price !== null,
    usesSubscription: sendsSubscriptionToken(
      endpoint,
      [key.value, ...Object.values(headers.values)],
      hostEnv,
    ),
    contextWindow: () => model.contextWindow(),
    diagnose: async () => model.problem,
    // Imported lazily, because most runners never serve a squad.
    run: async (turn, conversation) => (await import('./converse.ts')).converse(role, turn, conversation),
  };
}
