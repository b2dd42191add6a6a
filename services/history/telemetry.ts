import type { Bus, Delivery } from '#kit';

/** One write stores the events of many traces, and each of them gets a span for it. */
export async function traceStoring(
  { tracer }: Bus,
  batch: Delivery<unknown>[],
  store: () => Promise<void>,
): Promise<void> {
  if (!tracer) return store();
  const attributes = { 'messaging.batch.message_count': batch.length };
  const spans = batch.flatMap(({ trace }) =>
    trace ? tracer.start('store', { parent: trace, kind: 'consumer', attributes }) : [],
  );
  try {
    await store();
  } catch (error) {
    for (const span of spans) span.fail('not_stored');
    throw error;
  } finally {
    for (const span of spans) span.end();
  }
}
