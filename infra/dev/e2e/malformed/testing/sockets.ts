import { vi } from 'vitest';
import type { Client } from '../../../../../services/playground/testing/client.ts';
import { leakIn } from './requests.ts';

const WAITING = { timeout: 60_000, interval: 5 };

/** Sends the frames, then `last`, which must be refused. Returns all errors once it is, or the socket closes. */
export async function errorsFor(
  client: Client,
  frames: Buffer[],
  last: object,
): Promise<{ code: string; message: string }[]> {
  for (const frame of frames) client.socket.send(frame, { binary: true });
  client.send(last);
  const errors = () => client.events.filter(({ type }) => type === 'error');
  const isClosed = () => client.socket.readyState === client.socket.CLOSED;
  await vi.waitUntil(() => isClosed() || errors().at(-1)?.message.includes('the-end'), WAITING);
  client.socket.terminate();
  return errors();
}

export function isOurFault({ code, message }: { code: string; message: string }): boolean {
  return code === 'UNAVAILABLE' || leakIn(message) !== null;
}
