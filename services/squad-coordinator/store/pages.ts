import type { Collection, Filter } from 'mongodb';
import { accept, type Listing, type Result, refuse } from '#contracts';
import { jsonBytes } from '#kit';
import type { Ordered } from '../rules/records.ts';

/** Half the size limit of a NATS message. A larger item gets a page to itself. */
const PAGE_BYTES = 512 * 1024;
/** Records can be large, so a small batch avoids fetching many more than fit one page. */
export const FETCH_BATCH = 100;

/** As many of the first items as fit one message, and at least one. */
export async function fillPage<Stored, Item>(
  records: AsyncIterable<Stored>,
  view: (record: Stored) => Item,
  limit: number = Number.POSITIVE_INFINITY,
): Promise<{ items: Item[]; last: Stored | null; hasMore: boolean }> {
  const items: Item[] = [];
  let last: Stored | null = null;
  let bytes = 0;
  for await (const record of records) {
    const item = view(record);
    bytes += jsonBytes(item);
    if (items.length === limit || (last !== null && bytes > PAGE_BYTES))
      return { items, last, hasMore: true };
    items.push(item);
    last = record;
  }
  return { items, last, hasMore: false };
}

export async function newestFirst<Stored extends Ordered, Item>(
  collection: Collection<Stored>,
  filter: Filter<Stored>,
  { limit, cursor }: { limit: number; cursor?: string },
  view: (record: Stored) => Item,
): Promise<Result<Listing<Item>>> {
  if (cursor !== undefined && !/^\d{1,16}$/.test(cursor)) {
    return refuse(400, 'cursor: that is not from this list. Follow the Link header, or leave it out.');
  }
  const older = cursor === undefined ? filter : { ...filter, ordinal: { $lt: Number(cursor) } };
  const records = collection.find<Stored>(older, {
    sort: { ordinal: -1 },
    limit: limit + 1,
    batchSize: FETCH_BATCH,
  });
  const { items, last, hasMore } = await fillPage(records, view, limit);
  return accept({ items, nextCursor: hasMore ? String(last?.ordinal) : null });
}
