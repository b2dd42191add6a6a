import type { FastifyReply } from 'fastify';
import type { Listing, Paging, Result } from '#contracts';
import { httpError, valueOrThrow } from './problems.ts';

/** Sets the Link header to the next page's URL, which is this request's URL with the new cursor. */
export function linkNextPage(reply: FastifyReply, cursor: string | null): void {
  if (cursor === null) return;
  const { pathname, searchParams: query } = new URL(reply.request.url, 'http://gateway');
  query.set('cursor', cursor);
  reply.header('link', `<${pathname}?${query}>; rel="next"`);
}

/** Returns a page's items, and sets the Link header to the next page. */
export function pageOf<Item>(reply: FastifyReply, listing: Result<Listing<Item>>): Item[] {
  const { items, nextCursor } = valueOrThrow(listing);
  linkNextPage(reply, nextCursor);
  return items;
}

/** Pages a list held in memory. The cursor is the last id returned, so an insertion never repeats an item. */
export function sliceOf<Item>(
  reply: FastifyReply,
  { limit = Number.POSITIVE_INFINITY, cursor }: Partial<Paging>,
  items: readonly Item[],
  idOf: (item: Item) => string,
): Item[] {
  const ids = items.map(idOf);
  const start = cursor === undefined ? 0 : ids.indexOf(cursor) + 1;
  if (cursor !== undefined && start === 0)
    throw httpError(400, 'That cursor is not in this list. Start again without one.');
  const end = start + limit;
  if (end < ids.length) linkNextPage(reply, ids[end - 1] ?? null);
  return items.slice(start, end);
}
