import { z } from 'zod';

/** An expected error, as RFC 9457 problem details. Services send it over NATS, and the gateway passes it on. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string().describe('The cause, and the valid choices.'),
  limit: z.string().optional().describe('The name of the limit that was reached.'),
  setting: z.string().optional().describe('The variable that changes that limit.'),
  retry_after_s: z.int().optional().describe('As in Retry-After.'),
});
export type Problem = z.infer<typeof problemSchema>;

const TITLES: Record<number, string> = {
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  408: 'Request Timeout',
  409: 'Conflict',
  413: 'Content Too Large',
  415: 'Unsupported Media Type',
  422: 'Unprocessable Content',
  429: 'Too Many Requests',
  431: 'Request Header Fields Too Large',
  500: 'Internal Server Error',
  503: 'Service Unavailable',
};

export function problem(status: number, detail: string): Problem {
  return { type: 'about:blank', title: TITLES[status] ?? 'Error', status, detail };
}

export type Refusal = { ok: false; problem: Problem };
export type Result<Value> = { ok: true; value: Value } | Refusal;

export function accept<Value>(value: Value): Result<Value> {
  return { ok: true, value };
}

export function refuse(status: number, detail: string): Refusal {
  return { ok: false, problem: problem(status, detail) };
}
