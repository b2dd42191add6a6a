/** Loaded by the first scrape. Processor time, collections and the event loop's lag are measured from then on. */
import { AggregatorRegistry, collectDefaultMetrics, Registry } from 'prom-client';
import { type MetricFamily, metricFamilySchema } from '#contracts';

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

export async function processFamilies(): Promise<MetricFamily[]> {
  return metricFamilySchema.array().parse(await ofProcess.getMetricsAsJSON());
}

export async function print(families: MetricFamily[]): Promise<{ type: string; text: string }> {
  const joined = AggregatorRegistry.aggregate([
    families.map((family) => ({ ...family, aggregator: 'first' })),
  ]);
  return { type: joined.contentType, text: await joined.metrics() };
}
