/** Prices a call. In order of preference: the agent's `price`, the cost that the provider reports, the price table. */
import {
  calcPrice,
  findProvider,
  type ModelPrice,
  type PriceCalculation,
  type Provider,
} from '@pydantic/genai-prices';
import { type Price, roundedUsd } from '#contracts';
import type { UsageReport } from './usage.ts';

export const FREE: Price = { input: 0, output: 0, call: 0 };

/** What Claude charges for writing to its five-minute and one-hour caches, as multiples of the input price. */
const CLAUDE_CACHE_WRITE_5M = 1.25;
const CLAUDE_CACHE_WRITE_1H = 2;

/** Only their vendors can serve these models, so the model's name gives its price even behind a proxy. */
const CLOSED_MODELS: [vendor: string, name: RegExp][] = [
  ['anthropic', /^claude-/],
  ['openai', /^(?:gpt-\d|o\d|chatgpt-)/],
  ['google', /^gemini-/],
  ['x-ai', /^grok-/],
];

/** Rates of models that the price table lacks. ../squad/sdk/prices.sdk.test.ts checks them against the Agent SDK. */
export const NEWER_THAN_TABLE: Record<string, ModelPrice> = {
  'claude-fable-5-2': claudeRates(8, 40, 0.2),
  'claude-opus-5-6': claudeRates(4, 20, 0.2),
  'claude-sonnet-5-6': claudeRates(2, 10, 0.1),
};

/** Models that the table lacks, each with a listed model that has the same prices. gpt-6.2-sol is codex's default. */
export const PRICED_AS = new Map([['gpt-6.2-sol', 'gpt-6.1-sol']]);

/** The price table's id for the provider at this URL, if the table knows that provider. */
export function vendorAt(url: string): string | undefined {
  return findProvider({ providerApiUrl: url })?.id;
}

export interface PricedModel {
  model: string | null;
  /** The price table's id for the provider. Without one, only the CLOSED_MODELS have a list price. */
  vendor?: string;
  /** The `price` in the agents file, if any. */
  price: Price | null;
}

export class Pricing {
  /** The base rates, without any surcharge for long prompts. Null when they are not known. */
  readonly price: Price | null;
  /** The model's context size in tokens, from the price table. */
  readonly contextTokens: number | undefined;
  readonly #priced: PricedModel;

  constructor(priced: PricedModel) {
    const { vendor, price } = priced;
    this.#priced = priced;
    const listed = this.#listing({});
    const usual = listed?.model_price ?? (vendor === 'anthropic' ? claudeRates(1, 1, 0.1) : undefined);
    this.price = price ? withCacheRates(price, usual) : listed && priceOf(listed.model_price);
    this.contextTokens = listed?.model.context_window;
  }

  /** The cost of a call in dollars, or null when it is not known. */
  costOf(report: UsageReport): number | null {
    const own = this.#priced.price && this.price;
    if (own && own.input === 0 && own.output === 0) return own.call;
    if (!own && report.costUsd !== undefined) return roundedUsd(report.costUsd);
    if (!report.tokens) return null;
    const calculated = own
      ? calculate(report, 'own', providerOf('own', ratesOf(own, this.#priced.price?.cache_write)))
      : this.#listing(report);
    return calculated && roundedUsd(calculated.total_price + (own?.call ?? 0));
  }

  /** Looks up the list price, first for the model that answered, because the requested name may be an alias. */
  #listing(report: UsageReport): PriceCalculation | null {
    for (const model of [report.model, this.#priced.model]) {
      const listing = model && listingOf(report, model.toLowerCase(), this.#priced.vendor);
      if (listing) return listing;
    }
    return null;
  }
}

function listingOf(report: UsageReport, model: string, vendor: string | undefined): PriceCalculation | null {
  const bare = model.replace(/^.*\//, '');
  const maker = CLOSED_MODELS.find(([, name]) => name.test(bare))?.[0];
  const undated = bare.replace(/-\d{4}-?\d{2}-?\d{2}$/, '');
  const newer = NEWER_THAN_TABLE[undated];
  return (
    calculate(report, model, vendor ? findProvider({ providerId: vendor }) : undefined) ??
    calculate(
      report,
      PRICED_AS.get(undated) ?? bare,
      maker ? findProvider({ providerId: maker }) : undefined,
    ) ??
    calculate(report, bare, newer && providerOf(bare, newer))
  );
}

function calculate(
  report: UsageReport,
  model: string,
  provider: Provider | undefined,
): PriceCalculation | null {
  if (!provider) return null;
  const { input = 0, output = 0, cached_input = 0, cache_write = 0 } = report.tokens ?? {};
  const usage = {
    // Some servers leave cached tokens out of the input count. Add them, or the library throws.
    input_tokens: cached_input + cache_write > input ? input + cached_input + cache_write : input,
    output_tokens: output,
    cache_read_tokens: cached_input,
    cache_write_tokens: cache_write,
    cache_write_1h_tokens: Math.min(report.cacheWrite1h ?? 0, cache_write),
    web_searches: report.webSearches ?? 0,
  };
  return calcPrice(usage, model, {
    // Pass a provider from the library's own table by its id, because the library slowly copies a provider object.
    ...(provider.api_pattern ? { providerId: provider.id } : { provider }),
    priceContext: report.serviceTier ? { service_tier: report.serviceTier } : undefined,
  });
}

function providerOf(model: string, prices: ModelPrice): Provider {
  const only = { id: model, match: { equals: model }, prices };
  return { id: 'agora', name: 'Agora', api_pattern: '', models: [only] };
}

function priceOf(rates: ModelPrice): Price {
  const base = (key: string): number | undefined => {
    const rate = rates[key];
    return typeof rate === 'object' ? rate.base : rate;
  };
  return {
    input: base('input_mtok') ?? 0,
    output: base('output_mtok') ?? 0,
    call: (base('requests_kcount') ?? 0) / 1000,
    cached_input: base('cache_read_mtok'),
    cache_write: base('cache_write_mtok'),
  };
}

/** Converts a `price` to the library's rates. One-hour cache writes use Anthropic's multiple, unless a rate is set. */
function ratesOf(
  { input, output, cached_input = input, cache_write = input }: Price,
  ownWriteRate?: number,
): ModelPrice {
  return {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: cached_input,
    cache_write_mtok: cache_write,
    cache_write_1h_mtok: ownWriteRate ?? input * CLAUDE_CACHE_WRITE_1H,
  };
}

/** Fills in missing cache rates, with the same ratio to the input rate as in the model's list price. */
function withCacheRates(own: Price, listedRates: ModelPrice | undefined): Price {
  const listed = listedRates && priceOf(listedRates);
  if (!listed?.input) return own;
  const scaled = (rate: number | undefined): number | undefined =>
    rate && roundedUsd((rate / listed.input) * own.input);
  return {
    ...own,
    cached_input: own.cached_input ?? scaled(listed.cached_input),
    cache_write: own.cache_write ?? scaled(listed.cache_write),
  };
}

function claudeRates(input: number, output: number, cacheRead: number): ModelPrice {
  return {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: cacheRead,
    cache_write_mtok: input * CLAUDE_CACHE_WRITE_5M,
    cache_write_1h_mtok: input * CLAUDE_CACHE_WRITE_1H,
    web_searches_kcount: 10,
  };
}
