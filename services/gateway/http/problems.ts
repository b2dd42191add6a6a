import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { hasZodFastifySchemaValidationErrors } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { overLimit, type Problem, problem, problemSchema, type Result } from '#contracts';
import { ask, refusalWhenBusDown } from '#kit';

const MAX_REPORTED_ISSUES = 5;

/** A route throws this error to refuse a request. `sendError` turns it into the response. */
export class ProblemError extends Error {
  override name = 'ProblemError';
  readonly problem: Problem;

  constructor(refusal: Problem) {
    super(refusal.detail);
    this.problem = refusal;
  }
}

export function httpError(status: number, detail: string): ProblemError {
  return new ProblemError(problem(status, detail));
}

/** For `catch`: turns a ProblemError back into a refusal, and rethrows any other error. */
export function problemAsResult(error: unknown): Result<never> {
  if (error instanceof ProblemError) return { ok: false, problem: error.problem };
  throw error;
}

export function valueOrThrow<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new ProblemError(result.problem);
  return result.value;
}

/** The error response that each route declares, for the OpenAPI document. */
export const problemResponse = {
  default: { description: 'A refusal.', content: { 'application/problem+json': { schema: problemSchema } } },
};

export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const known = problemOf(error, request);
  if (!known) request.log.error({ err: error, route: request.routeOptions.url }, 'A request failed');
  const sent = known ?? problem(500, 'The gateway failed. Its log has the cause.');
  if (sent.status === 401) reply.header('www-authenticate', 'Bearer');
  if (sent.status === 503 || sent.status === 429) reply.header('retry-after', sent.retry_after_s ?? 1);
  void reply.code(sent.status).type('application/problem+json').send(JSON.stringify(sent));
}

function problemOf(error: FastifyError, request: FastifyRequest): Problem | null {
  if (error instanceof ProblemError) return error.problem;
  if (hasZodFastifySchemaValidationErrors(error)) return problem(400, describeIssues(error, request));
  if (error.statusCode === 413)
    return overLimit('body_size', `The body is larger than ${request.routeOptions.bodyLimit} bytes.`).problem;
  if (error.statusCode && error.statusCode < 500) return problem(error.statusCode, error.message);
  return refusalWhenBusDown(error)?.problem ?? null;
}

function describeIssues(
  { validation = [], validationContext = 'body' }: FastifyError,
  request: FastifyRequest,
): string {
  const schema = request.routeOptions.schema?.[validationContext];
  const fields =
    schema instanceof z.ZodObject ? ` (the fields are ${Object.keys(schema.shape).join(', ')})` : '';
  return validation
    .slice(0, MAX_REPORTED_ISSUES)
    .map(({ instancePath, message }) => {
      const field = instancePath.slice(1).replaceAll('/', '.');
      if (!field) return `${validationContext}: ${message}${fields}`;
      return message?.startsWith(`${field} `) ? message : `${field}: ${message}`;
    })
    .join('; ');
}

/** Sends a request to another service, and throws its refusal as a ProblemError. */
export async function askOrThrow<Input, Output>(
  ...request: Parameters<typeof ask<Input, Output>>
): Promise<Output> {
  return valueOrThrow(await ask(...request));
}
