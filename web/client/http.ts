import type { z } from 'zod';
import { problemSchema } from '#contracts';

const REQUEST_TIMEOUT_MS = 20_000;
const NO_ANSWER = 0;
const BUSY = 429;

/** A refusal, or no answer at all. Its message is fit to show. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** Whether asking again may help. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof ApiError && (error.status === NO_ANSWER || error.status === BUSY || error.status >= 500)
  );
}

/** Gives a successful response, or throws an `ApiError`. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...init }).catch(
    (cause: unknown) => {
      throw new ApiError(NO_ANSWER, 'Agora is not answering. Check that it is running.', { cause });
    },
  );
  if (response.ok) return response;
  const problem = problemSchema.safeParse(await response.json().catch(() => null));
  throw new ApiError(
    response.status,
    problem.data?.detail ?? `Agora answered with status ${response.status}.`,
  );
}

export async function fetchJson<Value>(
  path: string,
  schema: z.ZodType<Value>,
  init?: RequestInit,
): Promise<Value> {
  const response = await request(path, init);
  return schema.parse(await response.json());
}

export function postOf(body: unknown, headers: Record<string, string> = {}): RequestInit {
  return {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
  };
}

export function nextCursorOf(linkHeader: string | null): string | null {
  const query = linkHeader?.match(/<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b/)?.[1];
  return new URLSearchParams(query).get('cursor');
}
