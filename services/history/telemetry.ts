import type { Bus, Delivery } from '#kit';

/** Runs `store`, and adds a span for it to the trace of every event in the batch. */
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
