/** One service's metrics, kept by prom-client. A metric appears on the page once it has a value. */
import { AggregatorRegistry, Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { type MetricFamily, metricFamilySchema } from '#contracts';

/** Once a metric has this many series, further label values are counted together as "other". */
export const MAX_SERIES = 100;

/** Histogram buckets in seconds, wide enough for both a bot's move and a reasoning model's. */
const SECONDS = [0.001, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 600];

export interface Metric<Labels extends readonly string[] = readonly string[]> {
  name: string;
  help: string;
  labelNames: Labels;
}
type Values<Labels extends readonly string[]> = { readonly [Index in keyof Labels]: string };
export type Sample<Labels extends readonly string[]> = readonly [labels: Values<Labels>, value: number];

export function metric<const Labels extends readonly string[]>(
  name: string,
  help: string,
  ...labelNames: Labels
): Metric<Labels> {
  return { name: `agora_${name}`, help, labelNames };
}

export class Metrics {
  readonly #registry = new Registry();
  readonly #seenLabels = new Map<Metric, Set<string>>();
  readonly #gauges: (() => MetricFamily)[] = [];

  count<Labels extends readonly string[]>(of: Metric<Labels>, values: Values<Labels>, amount = 1): void {
    this.#instrument<Counter>(Counter, of).inc(this.#boundedLabels(of, values), atLeastZero(amount));
  }

  /** Adds a duration to a histogram, which is kept in seconds. */
  time<Labels extends readonly string[]>(of: Metric<Labels>, values: Values<Labels>, ms: number): void {
    this.#instrument<Histogram>(Histogram, of).observe(
      this.#boundedLabels(of, values),
      atLeastZero(ms) / 1000,
    );
  }

  /** Registers a gauge, whose values come from calling `read` at each scrape. */
  gauge<Labels extends readonly string[]>(of: Metric<Labels>, read: () => Sample<Labels>[]): void {
    this.#gauges.push(() => gaugeOf(of, read()));
  }

  async families(): Promise<MetricFamily[]> {
    return [...(await familiesIn(this.#registry)), ...this.#gauges.map((read) => read())];
  }

  #instrument<Kind>(
    Kind: new (options: Metric & { buckets: number[]; registers: Registry[] }) => Kind,
    of: Metric,
  ): Kind {
    const known = this.#registry.getSingleMetric(of.name) as Kind | undefined;
    return known ?? new Kind({ ...of, buckets: SECONDS, registers: [this.#registry] });
  }

  #boundedLabels(of: Metric, values: readonly string[]): Record<string, string> {
    const seen = this.#seenLabels.get(of) ?? new Set();
    this.#seenLabels.set(of, seen);
    const key = values.join('\n');
    if (seen.size < MAX_SERIES) seen.add(key);
    return labelsOf(of, seen.has(key) ? values : []);
  }
}

export function gaugeOf<Labels extends readonly string[]>(
  of: Metric<Labels>,
  samples: Sample<Labels>[],
): MetricFamily {
  const values = samples.map(([labels, value]) => ({ labels: labelsOf(of, labels), value }));
  return { name: of.name, help: of.help, type: 'gauge', values };
}

const processRegistry = new Registry();

/** Node's own metrics. Measuring them costs processor time, so it begins only with the first scrape. */
export function processFamilies(): Promise<MetricFamily[]> {
  if (processRegistry.getMetricsAsArray().length === 0) collectDefaultMetrics({ register: processRegistry });
  return familiesIn(processRegistry);
}

/** The page that Prometheus scrapes. Families with the same name are merged. */
export async function exposition(families: MetricFamily[]): Promise<{ type: string; text: string }> {
  const merged = AggregatorRegistry.aggregate([
    families.map((family) => ({ ...family, aggregator: 'first' })),
  ]);
  return { type: merged.contentType, text: await merged.metrics() };
}

async function familiesIn(registry: Registry): Promise<MetricFamily[]> {
  return metricFamilySchema.array().parse(await registry.getMetricsAsJSON());
}

function labelsOf({ labelNames }: Metric, values: readonly string[]): Record<string, string> {
  return Object.fromEntries(labelNames.map((label, index) => [label, values[index] ?? 'other']));
}

/** Turns a negative or non-finite amount into 0. prom-client would throw, and a bad figure must not fail a move. */
function atLeastZero(amount: number): number {
  return Number.isFinite(amount) && amount > 0 ? amount : 0;
}
