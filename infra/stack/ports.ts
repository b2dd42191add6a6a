import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import getPort from 'get-port';
import { codeOf, messageOf } from './errors.ts';

export const LOOPBACK = '127.0.0.1';

// Ports are picked below the ephemeral range, so that no outgoing connection takes one while its server restarts.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const MAX_CANDIDATES = 50;
const MAX_CLAIM_ATTEMPTS = 10;

interface PortOptions {
  preferred?: number;
  reserved?: number;
}

/** A free port on loopback: `preferred` if free, or else a random one. It avoids `reserved` and others' picks. */
export async function pickPort({ preferred, reserved }: PortOptions = {}): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const candidates = Array.from({ length: MAX_CANDIDATES }, () => randomInt(FIRST_PORT, LAST_PORT));
    if (preferred) candidates.unshift(preferred);
    const port = await getPort({ host: LOOPBACK, port: candidates, exclude: reserved ? [reserved] : [] });
    if ((await claim(port)) || port === preferred || attempt === MAX_CLAIM_ATTEMPTS) return port;
  }
}

/**
 * Reserves a TCP port among Agora's processes, by binding the UDP port of that number until this process exits. The TCP
 * port itself looks free while its program starts or restarts. Returns false if the UDP port is taken.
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

/** Throws an error that says what to change, unless the gateway could listen on this host and port. */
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
