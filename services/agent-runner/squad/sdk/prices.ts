import type { Price } from '#contracts';
import { Pricing } from '../../models/prices.ts';

/** The models behind the pinned SDK's aliases. prices.sdk.test.ts fails when an upgrade changes one. */
export const ALIASES = new Map([
  ['fable', 'claude-fable-5-2'],
  ['opus', 'claude-opus-5-6'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['haiku', 'claude-haiku-5-5'],
]);

export function sdkPricing(model: string, price: Price | null): Pricing {
  const name = model.replace(/\[1m\]$/, '');
  return new Pricing({ model: ALIASES.get(name) ?? name, vendor: 'anthropic', price });
}
