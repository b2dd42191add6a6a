import { createHash, randomUUID } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { IDEMPOTENCY_BUCKET } from '#contracts';
import { Bucket, type Bus } from '#kit';
import { httpError } from './problems.ts';

const KEY_RULE = 'an Idempotency-Key is 1 to 255 characters';

export const idempotencyHeadersSchema = z.looseObject({
  'idempotency-key': z
    .string()
    .min(1, KEY_RULE)
    .max(255, KEY_RULE)
    .optional()
    .describe('Repeating a request with the same key, within a day, creates nothing more.'),
});

/**
 * Calls `create` with a new id, or with the id already stored for this request's Idempotency-Key. The id is stored
 * first and `create` is idempotent by id, so a crash between the two steps loses nothing. The same Idempotency-Key in
 * another `scope` (such as another worker's), or from another API key, gets a separate id.
 */
export async function createOnce<Created>(
  bus: Bus,
  request: FastifyRequest,
  create: (id: string) => Promise<Created>,
  scope?: string,
): Promise<Created> {
  const given = request.headers['idempotency-key'];
  if (given === undefined) return create(randomUUID());
  const bucket = new Bucket(bus, IDEMPOTENCY_BUCKET);
  const key = hashOf([request.routeOptions.url, given, ...[scope, request.key?.id].filter(Boolean)]);
  const claim = { version: 1 as const, id: randomUUID(), request_hash: hashOf(request.body ?? null) };
  const { id, request_hash } = await bucket.claim(key, claim);
  if (request_hash !== claim.request_hash) {
    throw httpError(422, 'This Idempotency-Key was used with another body. Send a new key.');
  }
  return create(id);
}

function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
