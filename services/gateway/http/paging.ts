import type { FastifyReply } from 'fastify';
import type { Listing, Paging, Result } from '#contracts';
import { httpError, valueOrThrow } from './problems.ts';

/** Links the next page: the same request, with another cursor. */
export function linkNextPage(reply: FastifyReply, cursor: string | null): void {
  if (cursor === null) return;
  const { pathname, searchParams: query } = new URL(reply.request.url, 'http://gateway');
  query.set('cursor', cursor);
  reply.header('link', `<${pathname}?${query}>; rel="next"`);
}

/** A page's items, with the next page linked. */
export function pageOf<Item>(reply: FastifyReply, listing: Result<Listing<Item>>): Item[] {
  const { items, nextCursor } = valueOrThrow(listing);
  linkNextPage(reply, nextCursor);
  return items;
}

/** A page of a list that is all in hand. Its cursor is the last id given, so a new item repeats no old one. */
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
