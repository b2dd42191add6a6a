import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from './errors.ts';

const ANSWER_TIMEOUT_MS = 5_000;
const MAX_REASON_CHARS = 300;

/** Resolves if `/readyz` at that origin answers 200, and rejects with the reason if not. */
export async function checkReady(origin: string): Promise<void> {
  const url = `${origin}/readyz`;
  // Polling with fetch would take several times as much CPU away from the services that are starting.
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get(url, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) }, resolve).on('error', reject);
  }).catch((error: Error) => {
    throw new Error(`${url} does not answer (${messageOf(error.cause ?? error)})`);
  });
  const body = await text(response);
  if (response.statusCode !== 200) {
    throw new Error(`${url} answers ${response.statusCode}: ${body.slice(0, MAX_REASON_CHARS)}`);
  }
}
