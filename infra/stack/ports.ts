import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import getPort from 'get-port';
import { codeOf, messageOf } from './errors.ts';

export const LOOPBACK = '127.0.0.1';

// Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const MAX_CANDIDATES = 50;
const MAX_CLAIM_ATTEMPTS = 10;

interface Wishes {
  preferred?: number;
  reserved?: number;
}

/** A free port on loopback: `preferred` if it is free, and never `reserved` or one that another process picked. */
export async function pickPort(wishes: Wishes = {}): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = await findFreePort(wishes);
    if ((await claim(port)) || port === wishes.preferred || attempt === MAX_CLAIM_ATTEMPTS) return port;
  }
}

/**
 * A port looks free while its program starts or restarts. So its UDP twin, which that program does not need,
 * is held as a claim until this process ends.
 */
async function claim(port: number): Promise<boolean> {
  const socket = createSocket('udp4').unref();
  try {
    await once(socket.bind(port, LOOPBACK), 'listening');
    return true;
  } catch {
    socket.close();
    return false;
  }
}

function findFreePort(wishes: Wishes): Promise<number> {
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
