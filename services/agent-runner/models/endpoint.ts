import { isIP } from 'node:net';
import { unescape as decoded } from 'node:querystring';
import ipaddr from 'ipaddr.js';
import { PROVIDER_DEFAULTS, type ProviderName } from './settings.ts';

/** The names that ipaddr.js gives to the address ranges of private networks. */
const PRIVATE_RANGES = ['private', 'linkLocal', 'carrierGradeNat', 'uniqueLocal'];
/** Host names on a private network. A name without a dot, such as a Compose service's, counts too. */
const PRIVATE_NAME = /\.(?:local|internal|lan|home\.arpa)$|^[^.:]+$/;

export interface Endpoint {
  /** The base URL without credentials or query, which is safe to publish. */
  url: string;
  query: URLSearchParams;
  /** The `user:password` of `base_url`, in Base64. */
  basicAuth: string | null;
  /** The server's normalised `host:port` if it is on this machine or a private network, else null. Uses no DNS. */
  localServer: string | null;
  secrets: string[];
}

export function endpointOf(provider: ProviderName, baseUrl: string | undefined): Endpoint {
  const usual = PROVIDER_DEFAULTS[provider].baseUrl;
  const url = new URL(baseUrl ?? usual ?? '');
  // Accept the full /chat/completions URL, and also a bare host, which gets the provider's default path.
  const given = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '');
  const path =
    provider === 'ollama'
      ? serverRootOf(given)
      : given || (usual ? new URL(usual).pathname.replace(/\/$/, '') : '');
  const [user, password] = [decoded(url.username), decoded(url.password)];
  const basicAuth = user || password ? Buffer.from(`${user}:${password}`).toString('base64') : null;
  return {
    url: url.origin + path,
    query: url.searchParams,
    basicAuth,
    localServer: localServerOf(url),
    secrets: [password || user, basicAuth ?? '', ...url.searchParams.values()],
  };
}

/** The URL without a final `/v1` or `/api`. Local servers have other routes, such as `/props`, under that root. */
export function serverRootOf(url: string): string {
  return url.replace(/\/(?:v1|api)$/, '');
}

function localServerOf({ hostname, port }: URL): string | null {
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  const address = isIP(host) ? ipaddr.process(host) : null;
  const isLoopback = address?.range() === 'loopback' || address?.toString() === '0.0.0.0';
  if (isLoopback || /(?:^|\.)localhost$|^host\.docker\.internal$/.test(host)) return `localhost:${port}`;
  return PRIVATE_RANGES.includes(address?.range() ?? '') || PRIVATE_NAME.test(host)
    ? `${host}:${port}`
    : null;
}
