import fc from 'fast-check';
import { problemSchema } from '#contracts';
import type { Answer, Request } from './requests.ts';
import { type Stack, TOKEN } from './stack.ts';
import { fitting, type Json, type Known } from './values.ts';

/** The routes that OpenAPI need not list: proxied ones, pages and their files, and the methods that MCP refuses. */
export const NOT_IN_OPENAPI =
  /^\w+ \/(a2a|\.well-known\/|agents\/|api\/v1\/|api\/rooms|bot$|spectate$|api\/docs|\{\*\}$)|^(GET|DELETE) \/mcp$/;

interface Operation {
  method: string;
  path: string;
  operation: Json;
}

export async function operationsOf(stack: Stack): Promise<Operation[]> {
  const { paths } = await stack.ok('GET /api/openapi.json');
  return Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
}

/** Generates valid requests for an operation, each with the token of a caller who may make it. */
export function requestsFor({ method, path, operation }: Operation, known: Known): fc.Arbitrary<Request> {
  const { parameters = [], requestBody, security = [] } = operation;
  const within = (place: string) => {
    const fields: Json[] = parameters.filter((each: Json) => each.in === place);
    const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
    const required = fields.filter((each) => each.required).map(({ name }) => name);
    return fitting({ type: 'object', properties, required }, known);
  };
  const tokens = { token: TOKEN, key: known.key?.[0] ?? TOKEN, worker: known.agentToken?.[0] ?? TOKEN };
  const callers = security.map((scheme: Json) => tokens[Object.keys(scheme)[0] as 'key']);
  const bodySchema = requestBody?.content['application/json']?.schema;
  return fc.record({
    method: fc.constant(method),
    path: fc.constant(path),
    params: within('path'),
    query: within('query'),
    headers: fc
      .tuple(within('header'), fc.constantFrom(TOKEN, TOKEN, TOKEN, ...callers))
      .map(([headers, token]) => ({ ...headers, authorization: `Bearer ${token}` })),
    body: bodySchema ? fitting(bodySchema, known) : fc.constant(undefined),
  });
}

export function isProblem({ headers, text }: Answer): boolean {
  return (
    Boolean(headers['content-type']?.startsWith('application/problem+json')) &&
    problemSchema.safeParse(JSON.parse(text)).success
  );
}
