import ipaddr from 'ipaddr.js';

/** An address with a port, as some proxies report a client: 192.0.2.1:4711, or [2001:db8::1]:4711. */
const WITH_PORT = /^(?:\[(.+)\](?::\d+)?|([\d.]+):\d+)$/;

/** The key for per-client limits: an IPv4 address, an IPv6 /64 (one host often has a whole one), or "unknown". */
export function networkOf(given = ''): string {
  const [, v6, v4] = WITH_PORT.exec(given) ?? [];
  const address = v6 ?? v4 ?? given;
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return 'parts' in parsed ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}
