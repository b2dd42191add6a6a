/** Parses a JSON-RPC request's envelope and its A2A version. */
import { A2A_ERROR_CODE, VersionNotSupportedError } from '@a2a-js/sdk/errors';
import { z } from 'zod';
import { rpcError } from '../errors.ts';
import type { Version } from '../store/tables.ts';

/** The deepest nesting allowed in a request's JSON. Much deeper JSON would overflow the stack when copied or serialised. */
const MAX_DEPTH = 64;

const idSchema = z.union([z.string(), z.int(), z.null()], 'must be a string, a whole number or null');
const envelopeSchema = z.object(
  {
    jsonrpc: z.literal('2.0', 'must be "2.0"').optional(),
    id: idSchema.default(null),
    method: z.string('must be a string').min(1).max(200),
    params: z.unknown().optional(),
  },
  'must be one JSON-RPC object, not a batch',
);

export type RequestId = z.infer<typeof idSchema>;
export type Envelope = z.infer<typeof envelopeSchema>;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw rpcError(A2A_ERROR_CODE.PARSE_ERROR, 'The body is not JSON.');
  }
}

/** Reads the id before validation, so that the error for an invalid request can still carry it. */
export function idOf(body: unknown): RequestId {
  return z.object({ id: idSchema }).safeParse(body).data?.id ?? null;
}

export function parseEnvelope(body: unknown): Envelope {
  const parsed = envelopeSchema.safeParse(body);
  if (!parsed.success)
    throw rpcError(A2A_ERROR_CODE.INVALID_REQUEST, describeIssues('request', parsed.error));
  if (isDeeperThan(MAX_DEPTH, body)) {
    throw rpcError(A2A_ERROR_CODE.INVALID_PARAMS, `The request is nested more than ${MAX_DEPTH} deep.`);
  }
  return parsed.data;
}

/** An empty version means 0.3, and a patch number is ignored. Returns null for an unsupported version. */
export function versionNamed(given: string): Version | null {
  if (given === '' || /^0\.3(\.\d+)?$/.test(given)) return '0.3';
  return /^1\.0(\.\d+)?$/.test(given) ? '1.0' : null;
}

export function parseVersion(given: string): Version {
  const version = versionNamed(given);
  if (version) return version;
  throw new VersionNotSupportedError(`A2A-Version ${given.slice(0, 20)} is not spoken here. Use 1.0 or 0.3.`);
}

export function describeIssues(root: string, { issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => `${[root, ...path].join('.')}: ${message}`)
    .join('; ');
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(depth - 1, item));
}
