import type { IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { z } from 'zod';
import { accept, type RequestSpec, type Result, request, type ServiceName } from '#contracts';
import { ConfigError } from '../config.ts';
import type { Bus } from '../nats/bus.ts';
import { ask, respond } from '../nats/requests.ts';
import type { HttpServer } from '../net/http.ts';
import { isSameSecret } from '../net/secrets.ts';
import { messageOf } from '../telemetry/logger.ts';

export const PROXY_HEADER = 'agora-pass';
const DELEGATED_PREFIX = 'agd_';

export const backendConfigSchema = z.object({
  AGORA_BACKEND_HOST: z
    .string()
    .default('127.0.0.1')
    .describe('Where it listens. 0.0.0.0 in a container, which the gateway then finds by its host name.'),
});

const proxyHeaderSchema = z.object({
  /** The client's address, as the gateway determined it. */
  address: z.string(),
  /** The origin at which the client reaches Agora, with no trailing slash. */
  origin: z.string(),
});
export type SignedProxyHeader = z.infer<typeof proxyHeaderSchema>;

function addressRequest(service: ServiceName): RequestSpec<null, string> {
  return { ...request(service, 'address', z.null(), z.url()), timeoutMs: 1000 };
}

/** Listens on a free port, and returns the address to pass to `announceAddress`. */
export async function listenAsBackend(server: HttpServer, host: string): Promise<AddressInfo> {
  await server.listen({ host, port: 0 }).catch((error: unknown) => {
    throw new ConfigError(`Cannot listen on ${host} (${messageOf(error)}). Change AGORA_BACKEND_HOST.`);
  });
  return server.server.address() as AddressInfo;
}

/** Answers `findBackend` with this replica's address, until the signal aborts. */
export function announceAddress(
  bus: Bus,
  service: ServiceName,
  { address, port }: { address: string; port: number },
  signal: AbortSignal,
): Promise<void> {
  const host = ['0.0.0.0', '::'].includes(address) ? hostname() : address;
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return respond(bus, addressRequest(service), signal, async () => accept(url));
}

/** The origin of any one replica, or a 503 that names the service. */
export function findBackend(bus: Bus, service: ServiceName): Promise<Result<string>> {
  return ask(bus, addressRequest(service), null);
}

export function signProxyHeader(bus: Bus, header: SignedProxyHeader): Record<string, string> {
  return { [PROXY_HEADER]: signed(bus, 'pass', JSON.stringify(header)) };
}

/** What the gateway says about the client. Null if its header is missing or was not signed by one of our services. */
export function readProxyHeader(bus: Bus, headers: IncomingHttpHeaders): SignedProxyHeader | null {
  const text = verified(bus, 'pass', String(headers[PROXY_HEADER]));
  return text === null ? null : proxyHeaderSchema.parse(JSON.parse(text));
}

/** A signed token that identifies a caller between our services, so that none of them handles the caller's key. */
export function delegatedToken(bus: Bus, callerId: string): string {
  return DELEGATED_PREFIX + signed(bus, 'caller', callerId);
}

/** The caller's id in a token from `delegatedToken`, or null for any other token. */
export function delegatorOf(bus: Bus, token: string): string | null {
  return token.startsWith(DELEGATED_PREFIX)
    ? verified(bus, 'caller', token.slice(DELEGATED_PREFIX.length))
    : null;
}

function signed(bus: Bus, purpose: string, text: string): string {
  return `${Buffer.from(text).toString('base64url')}.${bus.link.secretFor(`${purpose} ${text}`)}`;
}

function verified(bus: Bus, purpose: string, given: string): string | null {
  const text = Buffer.from(given.split('.')[0] ?? '', 'base64url').toString();
  return isSameSecret(given, signed(bus, purpose, text)) ? text : null;
}
