import { BlockList, isIP } from 'node:net';
import { unescape as decoded } from 'node:querystring';
import { type ProviderName, USUAL } from './settings.ts';

const LOOPBACK = subnets('127.0.0.0/8', '0.0.0.0/32', '::1/128');
const PRIVATE = subnets(
  ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '169.254.0.0/16', '100.64.0.0/10'],
  ...['fc00::/7', 'fe80::/10'],
);
/** Host names on a private network. A name without a dot, such as a Compose service's, counts too. */
const PRIVATE_NAME = /\.(?:local|internal|lan|home\.arpa)$|^[^.:]+$/;

export interface Endpoint {
  /** The base URL without credentials or query, which is safe to publish. */
  url: string;
  query: URLSearchParams;
  /** The `user:password` of `base_url`, in Base64. */
  basicAuth: string | null;
  /** A normalised `host:port` for a server on this machine or a private network, otherwise null. Uses no DNS lookup. */
  localServer: string | null;
  secrets: string[];
}

export function endpointOf(provider: ProviderName, baseUrl: string | undefined): Endpoint {
  const usual = USUAL[provider].baseUrl;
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
  const isIn = (list: BlockList): boolean => isIP(host) !== 0 && list.check(host, familyOf(host));
  if (isIn(LOOPBACK) || /(?:^|\.)localhost$|^host\.docker\.internal$/.test(host)) return `localhost:${port}`;
  return isIn(PRIVATE) || PRIVATE_NAME.test(host) ? `${host}:${port}` : null;
}

function subnets(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of ranges.map((range) => range.split('/')))
    list.addSubnet(address, Number(bits), familyOf(address));
  return list;
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}
