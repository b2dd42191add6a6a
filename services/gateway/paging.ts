import type { FastifyReply } from 'fastify';
import type { Listing, Result } from '#contracts';
import { valueOrThrow } from './problems.ts';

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
