/** The Playground's URLs and credentials, for this stack's own playground service or an external one. */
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
  tokenFor(callerId: string): string;
}

export function playgroundOf(bus: Bus, config: A2aConfig): Playground {
  const { AGORA_PLAYGROUND_URL: url, AGORA_PLAYGROUND_TOKEN: token = '' } = config;
  if (url) return externalPlayground(url, token);
  return {
    isOurs: true,
    async endpoint(path): Promise<Result<Endpoint>> {
      const found = await findBackend(bus, 'playground');
      if (!found.ok) return found;
      const headers = signProxyHeader(bus, { address: 'a2a-gateway', origin: found.value });
      return accept({ url: found.value + path, headers });
    },
    tokenFor: (callerId) => delegatedToken(bus, callerId),
  };
}

/** A Playground outside this stack. It gets no bus, so our signed proxy header and delegated tokens can never reach it. */
function externalPlayground(given: string, token: string): Playground {
  return {
    isOurs: false,
    async endpoint(path): Promise<Result<Endpoint>> {
      const url = new URL(given);
      url.pathname = url.pathname.replace(/(\/bot)?\/*$/, path);
      url.hash = '';
      return accept({ url: url.href, headers: {} });
    },
    tokenFor: () => token,
  };
}
