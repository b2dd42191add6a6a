import { useRef } from 'react';
import type { z } from 'zod';
import { api, TIMEOUT_MS } from './api.ts';

/** A random idempotency key. `crypto.randomUUID` is not used, because it is missing on plain-http origins. */
function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Posts with an idempotency key. Sending the same request again after a failure reuses the key, so nothing starts twice. */
export function useCreateOnce<Request, Created>(
  path: string,
  schema: z.ZodType<Created>,
  timeoutMs = TIMEOUT_MS,
): (request: Request) => Promise<Created> {
  const unanswered = useRef<{ body: string; key: string }>(null);
  return async (request) => {
    const body = JSON.stringify(request);
    if (unanswered.current?.body !== body) unanswered.current = { body, key: randomKey() };
    const headers = { 'idempotency-key': unanswered.current.key };
    const created = await api.post(path, request, schema, headers, AbortSignal.timeout(timeoutMs));
    unanswered.current = null;
    return created;
  };
}
