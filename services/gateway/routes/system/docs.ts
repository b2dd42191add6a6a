import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { packageVersion } from '#kit';
import { OPEN, registerOpen } from '../../access/guard.ts';
import { scopeOfRoute } from '../../access/key.ts';
import type { Server } from '../../gateway.ts';
import { asyncApiDocument } from './asyncapi.ts';

const securitySchemes = {
  token: { type: 'http', scheme: 'bearer', description: 'AGORA_TOKEN, if set.' },
  key: { type: 'http', scheme: 'bearer', description: 'A key from POST /api/keys.' },
  worker: { type: 'http', scheme: 'bearer', description: 'The agentToken from POST /api/squad/agents.' },
} as const;

export async function docsRoutes(server: Server): Promise<void> {
  await server.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Agora',
        version: packageVersion,
        description: 'Tolerate new fields, events and enum values.',
      },
      components: { securitySchemes },
    },
    transform: (input) => {
      const { schema, url } = jsonSchemaTransform(input);
      const { open, forWorkers } = input.route.config ?? {};
      const security: Record<string, string[]>[] = open ? [] : [{ token: [] }];
      if (forWorkers) security.push({ worker: [] });
      const scope = scopeOfRoute(input.url);
      if (scope) security.push({ key: [scope] });
      return { url, schema: { ...schema, security } };
    },
  });
  await registerOpen(server, (scope) => scope.register(swaggerUi, { routePrefix: '/api/docs' }));
  server.get('/api/openapi.json', { config: OPEN, schema: { summary: 'These routes, as OpenAPI' } }, () =>
    server.swagger(),
  );
  server.get(
    '/api/asyncapi.json',
    { config: OPEN, schema: { summary: 'The events on NATS, as AsyncAPI' } },
    asyncApiDocument,
  );
}
