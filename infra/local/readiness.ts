import { messageOf } from './errors.ts';

const ANSWER_TIMEOUT_MS = 5_000;
const MAX_REASON_CHARS = 300;

/** Resolves if `/readyz` at that origin says yes, and rejects with the reason if not. */
export async function checkReady(origin: string): Promise<void> {
  const url = `${origin}/readyz`;
  const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) }).catch(
    (error: Error) => {
      throw new Error(`${url} does not answer (${messageOf(error.cause ?? error)})`);
    },
  );
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answers ${response.status}: ${body.slice(0, MAX_REASON_CHARS)}`);
}
