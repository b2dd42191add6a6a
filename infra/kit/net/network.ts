import ipaddr from 'ipaddr.js';

/** As some proxies report a client: 192.0.2.1:4711, or [2001:db8::1]:4711. */
const WITH_PORT = /^(?:\[(.+)\](?::\d+)?|([\d.]+):\d+)$/;

/** What counts as one address. A single IPv6 host commonly has a whole /64. All that is no address counts as one. */
export function networkOf(given = ''): string {
  const [, v6, v4] = WITH_PORT.exec(given) ?? [];
  const address = v6 ?? v4 ?? given;
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return 'parts' in parsed ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}
