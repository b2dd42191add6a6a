import type { Collection, Filter } from 'mongodb';
import { accept, type Listing, type Result, refuse } from '#contracts';
import { jsonBytes } from '#kit';
import type { Ordered } from '../rules/records.ts';

/** The most JSON in one page of a list: half the size limit of a NATS message. A larger item gets a page to itself. */
const PAGE_BYTES = 512 * 1024;
/** How many records are fetched from MongoDB at a time. They can be large, so avoid reading far past a page. */
export const FETCH_BATCH = 100;

/** A page of the first records: as many as fit `limit` and PAGE_BYTES, and at least one if there is any. */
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
