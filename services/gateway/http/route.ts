import { Readable } from 'node:stream';
import type { FastifyContextConfig, FastifyReply, FastifySchema } from 'fastify';
import type { z } from 'zod';
import { problemResponse } from './problems.ts';

/** A client that reads nothing of a download for this long is disconnected. */
const MAX_STALL_MS = 300_000;

interface Description extends FastifySchema, FastifyContextConfig {
  summary: string;
  /** The body of the 200 response. */
  returns: z.ZodType;
  bodyLimit?: number;
}

interface Options<Given extends Description> {
  config: FastifyContextConfig;
  bodyLimit?: number;
  schema: Omit<Given, 'returns' | 'bodyLimit'> & { response: { 200: Given['returns'] } };
}

/** Fastify's options for a route that answers either with JSON or with a problem. */
export function route<Given extends Description>(description: Given): Options<Given> {
  const { returns, open, forWorkers, bodyLimit, ...schema } = description;
  const response = { 200: returns, ...problemResponse };
  return { config: { open, forWorkers }, bodyLimit, schema: { ...schema, response } } as Options<Given>;
}

export function sendDownload(reply: FastifyReply, chunks: AsyncIterable<string | Uint8Array>): FastifyReply {
  reply.raw.setTimeout(MAX_STALL_MS, () => reply.raw.destroy());
  return reply.send(Readable.from(chunks, { objectMode: false }));
}
