/** Where the Playground is, and what to show at its door. */
import { createHash } from 'node:crypto';
import { accept, type Result } from '#contracts';
import { type Bus, delegatedToken, findBackend, signProxyHeader } from '#kit';
import type { A2aConfig } from '../../config.ts';

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
}

export interface Playground {
  isOurs: boolean;
  endpoint(path: '/bot' | '/spectate' | '/api/rooms'): Promise<Result<Endpoint>>;
  loginOf(callerId: string): { token: string; ownerId: string };
}

export function playgroundOf(bus: Bus, config: A2aConfig): Playground {
  const { AGORA_PLAYGROUND_URL: url, AGORA_PLAYGROUND_TOKEN: token = '' } = config;
  return url ? externalPlayground(url, token) : ownPlayground(bus);
}

function ownPlayground(bus: Bus): Playground {
  return {
    isOurs: true,
    async endpoint(path): Promise<Result<Endpoint>> {
      const found = await findBackend(bus, 'playground');
      if (!found.ok) return found;
      const headers = signProxyHeader(bus, { address: 'a2a-gateway', origin: found.value });
      return accept({ url: found.value + path, headers });
    },
    loginOf: (callerId) => ({ token: delegatedToken(bus, callerId), ownerId: ownerIdOf(callerId) }),
  };
}

/** It is given no bus, so nothing that it sends can be a pass or stand for a caller. */
function externalPlayground(given: string, token: string): Playground {
  return {
    isOurs: false,
    async endpoint(path): Promise<Result<Endpoint>> {
      const url = new URL(given);
      url.pathname = url.pathname.replace(/(\/bot)?\/*$/, path);
      url.hash = '';
      return accept({ url: url.href, headers: {} });
    },
    loginOf: (callerId) => ({ token, ownerId: ownerIdOf(callerId) }),
  };
}

function ownerIdOf(callerId: string): string {
  return `a2a-${createHash('sha256').update(callerId).digest('hex').slice(0, 16)}`;
}
