/** Which URLs a fetch on behalf of an agent or an outsider may reach. */
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { accept, type Result, refuse } from '#contracts';
import { commaListSchema } from '../config.ts';

/** The range of public IPv6 addresses. One that embeds an IPv4 address is outside it, or not "unicast" to ipaddr.js. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** This address looks public, but on Azure it reaches the virtual machine's host. */
const AZURE_PLATFORM = '168.63.129.16';
const HOST_NAME = /^[a-z_]([\w-]*\.?)$|^([\w-]+\.)+[a-z][\w-]*\.?$/i;

/** The operator's exceptions, from an environment variable: host names, addresses and CIDR ranges, with commas. */
export const allowListSchema = commaListSchema.pipe(
  z.array(
    z.string().refine((entry) => rangeOf(entry) !== null || HOST_NAME.test(entry), {
      error: ({ input }) => `"${input}" is not a host name, an address or a range such as 10.0.0.0/8`,
    }),
  ),
);

export interface Guard {
  /** Host names, addresses and CIDR ranges that may be reached although they are not public. */
  allow: readonly string[];
  /** URLs whose host and port are never reached, whatever `allow` says. */
  refusedOrigins: readonly string[];
  resolve(hostname: string): Promise<string[]>;
}

/** The addresses to connect to. The URL is refused if any of its addresses is neither public nor allowed. */
export async function checkedAddresses(url: URL, guard: Guard): Promise<Result<string[]>> {
  if (!['http:', 'https:'].includes(url.protocol))
    return refuse(400, 'Only http and https URLs are fetched.');
  if (url.username || url.password) return refuse(400, 'A URL with a login in it is not fetched.');
  if (guard.refusedOrigins.some((origin) => siteOf(new URL(origin)) === siteOf(url))) {
    return refuse(403, `${url.host} is Agora's own address, and is not fetched.`);
  }
  const host = bareHost(url.hostname);
  const addresses = isIP(host) ? [host] : await guard.resolve(url.hostname);
  if (addresses.length === 0) return refuse(503, `${host} has no address.`);
  const isAllowedByName = guard.allow.some((entry) => bareHost(entry) === host);
  const mayReach = (address: string): boolean => isPublic(address) || isListed(address, guard.allow);
  return isAllowedByName || addresses.every(mayReach)
    ? accept(addresses)
    : refuse(403, `${host} is not a public address, and is not fetched.`);
}

function isPublic(text: string): boolean {
  // ipaddr.js also accepts octal and short forms, which no resolver returns, so Node checks the syntax too.
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? text !== AZURE_PLATFORM : address.match(GLOBAL_IPV6);
}

function isListed(text: string, allow: readonly string[]): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return allow.map(rangeOf).some((range) => range?.[0].kind() === address.kind() && address.match(range));
}

function rangeOf(entry: string): [ipaddr.IPv4 | ipaddr.IPv6, number] | null {
  const version = isIP(entry.split('/')[0] ?? '');
  const range = entry.includes('/') ? entry : `${entry}/${version === 4 ? 32 : 128}`;
  return version !== 0 && ipaddr.isValidCIDR(range) ? ipaddr.parseCIDR(range) : null;
}

function bareHost(hostname: string): string {
  return hostname.toLowerCase().replace(/^\[|\]$|\.+$/g, '');
}

/** A URL's host and port, for comparing. Ports 80 and 443 count as one, since a proxy serves the same site on both. */
function siteOf({ hostname, port }: URL): string {
  return `${bareHost(hostname)} ${['80', '443'].includes(port) ? '' : port}`;
}
