import type { FastifyReply } from 'fastify';

/** Links the next page: the same request, with another cursor. */
export function linkNextPage(reply: FastifyReply, cursor: string | null): void {
  if (cursor === null) return;
  const query = new URLSearchParams(reply.request.url.split('?')[1]);
  query.set('cursor', cursor);
  reply.header('link', `<${reply.request.routeOptions.url}?${query}>; rel="next"`);
}
