/** The most bytes of JSON in one page of a reply: half of NATS's message limit. A larger item gets a page to itself. */
import { jsonBytes } from '#kit';

export const PAGE_BYTES = 512 * 1024;

/** As many of the first items as fit one page, and at least one. */
export function firstPageOf<Item>(items: readonly Item[], maxBytes = PAGE_BYTES): Item[] {
  let bytes = 0;
  const end = items.findIndex((item, place) => {
    bytes += jsonBytes(item);
    return place > 0 && bytes > maxBytes;
  });
  return items.slice(0, end < 0 ? undefined : end);
}
