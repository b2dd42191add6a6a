import type { ServiceName } from '#contracts';
import { OPEN } from '../../access/guard.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { forward } from '../../proxy/forward.ts';
import { routeUpgrades } from '../../proxy/upgrades.ts';

const PATHS: [ServiceName, string[]][] = [
  ['a2a-gateway', ['/a2a', '/a2a/', '/.well-known/agent-card.json', '/.well-known/agent.json', '/agents/*']],
  ['playground', ['/api/v1/*', '/api/rooms', '/api/rooms/*', '/bot', '/spectate']],
];

/** Proxies these paths to their services. The routes are open here, because each service identifies its callers. */
export function backendRoutes(server: Server, gateway: Gateway): void {
  routeUpgrades(server);
  for (const [service, paths] of PATHS) {
    for (const path of paths) {
      server.all(path, {
        config: OPEN,
        schema: { hide: true },
        // Proxy from the `onRequest` hook, because Fastify parses the body before it calls a handler.
        onRequest: (request, reply) => forward(gateway, service, request, reply),
        handler: () => {},
      });
    }
  }
}
