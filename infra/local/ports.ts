import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import getPort from 'get-port';
import { codeOf, messageOf } from './errors.ts';

export const LOOPBACK = '127.0.0.1';

// Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const MAX_CANDIDATES = 50;

/** A free port on loopback: `preferred` if it is free, and never `reserved`. */
export function pickPort(wishes: { preferred?: number; reserved?: number } = {}): Promise<number> {
  const candidates = Array.from({ length: MAX_CANDIDATES }, () => randomInt(FIRST_PORT, LAST_PORT));
  return getPort({
    host: LOOPBACK,
    port: wishes.preferred ? [wishes.preferred, ...candidates] : candidates,
    exclude: wishes.reserved ? [wishes.reserved] : [],
  });
}

/** Throws, with the remedy, unless the gateway could listen there. */
export async function checkPublicPort(host: string, port: number): Promise<void> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(server, 'listening');
    await once(server.close(), 'close');
  } catch (error) {
    throw new Error(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} is already in use. Stop the program that listens there, or set AGORA_PORT to a free port.`
        : `Cannot listen on ${host}, port ${port} (${messageOf(error)}). Change AGORA_HOST or AGORA_PORT.`,
    );
  }
}
