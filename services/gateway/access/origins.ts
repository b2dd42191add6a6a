import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';

const PROXY_HEADERS = [
  'forwarded',
  'x-forwarded-for',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-real-ip',
  'via',
];

export function isLoopback(hostname: string): boolean {
  const name = hostname.toLowerCase();
  if (isIPv4(name)) return name.startsWith('127.');
  return ['localhost', '::1', '[::1]'].includes(name) || name.endsWith('.localhost');
}

/** Returns the reason to refuse a request for its Host, Origin or proxy headers, or null if they are acceptable. */
export function originRefusalOf(
  headers: IncomingHttpHeaders,
  publicUrl: URL | undefined,
  hasToken: boolean,
): string | null {
  if (!publicUrl && PROXY_HEADERS.some((name) => name in headers)) {
    return 'This request came through a proxy. To expose Agora, set AGORA_PUBLIC_URL and AGORA_TOKEN.';
  }
  const own = URL.parse(`http://${headers.host}`);
  // Guards against DNS rebinding: without AGORA_TOKEN, a site whose name resolves to 127.0.0.1 would be the operator.
  if (!hasToken && !(own && isLoopback(own.hostname))) {
    return 'Without AGORA_TOKEN, the Host must be localhost, 127.0.0.1 or [::1].';
  }
  const { origin } = headers;
  if (origin !== undefined && origin !== own?.origin && origin !== publicUrl?.origin) {
    return "The Origin is not Agora's own. Only its dashboard may call it from a browser.";
  }
  return null;
}
