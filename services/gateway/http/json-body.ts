import { MAX_BODY_CHARS } from '#contracts';
import { messageOf } from '#kit';
import type { Server } from '../gateway.ts';
import { httpError } from './problems.ts';

export const MAX_BODY_BYTES = 64 * 1024;
/** The largest request body with a squad's text in it. It fits the longest text fully escaped, and fits one NATS message. */
export const MAX_TEXT_BODY_BYTES = 6 * MAX_BODY_CHARS + MAX_BODY_BYTES;

/** Accepts only JSON bodies. An empty body counts as no body, whatever its Content-Type. */
export function acceptOnlyJson(server: Server): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    'application/json',
    { parseAs: 'string' },
    async (_request: unknown, body: string) => {
      try {
        return body.trim() === '' ? undefined : JSON.parse(body.trim());
      } catch (error) {
        throw httpError(400, `The body is not valid JSON: ${messageOf(error)}`);
      }
    },
  );
  server.addContentTypeParser('*', { parseAs: 'string' }, async (_request: unknown, body: string) => {
    if (body !== '') throw httpError(415, 'Send JSON, with the header Content-Type: application/json.');
  });
}
