/**
 * One service's own figures. Counting is a few additions, and Prometheus's client is loaded only by the first
 * scrape, so that neither a start nor a move pays for it.
 */
import type { MetricFamily } from '#contracts';

/** Past this many series of one metric, every label of a new one reads "other". */
export const MAX_SERIES = 100;
const OTHER = 'other';

/** From a bot's move to a model's long thought. */
const SECONDS = [0.001, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 600];

export interface Metric<Labels extends readonly string[] = readonly string[]> {
  name: string;
  help: string;
  labels: Labels;
}
type Values<Labels extends readonly string[]> = { readonly [Place in keyof Labels]: string };
export type Sample<Labels extends readonly string[]> = readonly [labels: Values<Labels>, value: number];

interface Series {
  labels: Record<string, string>;
  sum: number;
  /** How many durations fell in each bucket, and beyond the last. Empty for a counter. */
  counts: number[];
}

export function metric<const Labels extends readonly string[]>(
  name: string,
  help: string,
  ...labels: Labels
): Metric<Labels> {
  return { name: `agora_${name}`, help, labels };
}

export class Metrics {
  readonly #series = new Map<Metric, Map<string, Series>>();
  readonly #gauges: (() => MetricFamily)[] = [];

  count<Labels extends readonly string[]>(of: Metric<Labels>, values: Values<Labels>, amount = 1): void {
    this.#seriesOf(of, values).sum += amount;
  }

  /** Adds a duration to a histogram, which is kept in seconds. */
  time<Labels extends readonly string[]>(of: Metric<Labels>, values: Values<Labels>, ms: number): void {
    const series = this.#seriesOf(of, values);
    const seconds = Math.max(0, ms) / 1000;
    const bucket = SECONDS.findLastIndex((bound) => bound < seconds) + 1;
    series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
    series.sum += seconds;
  }

  /** `read` is called at each scrape. */
  gauge<Labels extends readonly string[]>(of: Metric<Labels>, read: () => Sample<Labels>[]): void {
    this.#gauges.push(() => gaugeOf(of, read()));
  }

  families(): MetricFamily[] {
    const counted = [...this.#series].map(([{ name, help }, all]): MetricFamily => {
      const series = [...all.values()];
      return series[0]?.counts.length
        ? { name, help, type: 'histogram', values: series.flatMap((one) => histogramOf(name, one)) }
        : { name, help, type: 'counter', values: series.map(({ labels, sum }) => ({ labels, value: sum })) };
    });
    return [...counted, ...this.#gauges.map((read) => read())];
  }

  #seriesOf(of: Metric, given: readonly string[]): Series {
    let all = this.#series.get(of);
    if (!all) {
      all = new Map();
      this.#series.set(of, all);
    }
    const known = all.get(given.join('\n'));
    if (known) return known;
    const values = all.size < MAX_SERIES ? given : given.map(() => OTHER);
    const series = all.get(values.join('\n')) ?? { labels: labelsOf(of, values), sum: 0, counts: [] };
    all.set(values.join('\n'), series);
    return series;
  }
}

export function gaugeOf<Labels extends readonly string[]>(
  of: Metric<Labels>,
  samples: Sample<Labels>[],
): MetricFamily {
  const values = samples.map(([labels, value]) => ({ labels: labelsOf(of, labels), value }));
  return { name: of.name, help: of.help, type: 'gauge', values };
}

/** The page that Prometheus scrapes. Families of one name are joined. */
export async function exposition(families: MetricFamily[]): Promise<{ type: string; text: string }> {
  return (await import('./prometheus.ts')).print(families);
}

function labelsOf({ labels }: Metric, values: readonly string[]): Record<string, string> {
  return Object.fromEntries(labels.map((label, place) => [label, values[place] ?? '']));
}

function histogramOf(name: string, { labels, sum, counts }: Series): MetricFamily['values'] {
  let count = 0;
  const buckets = [...SECONDS, '+Inf'].map((le, place) => {
    count += counts[place] ?? 0;
    return { metricName: `${name}_bucket`, labels: { ...labels, le }, value: count };
  });
  return [
    ...buckets,
    { metricName: `${name}_sum`, labels, value: sum },
    { metricName: `${name}_count`, labels, value: count },
  ];
}
