import { existsSync } from 'node:fs';
import { join } from 'node:path';
import staticFiles from '@fastify/static';
import { packageRoot } from '#kit';
import { registerOpen } from '../../access/guard.ts';
import type { Server } from '../../gateway.ts';
import { httpError } from '../../http/problems.ts';

const BUILT_DASHBOARD = join(packageRoot, 'dist', 'web');
const NOT_A_PAGE = /^\/(api|assets|tasks|mcp|bot|spectate|a2a|agents|\.well-known)([/?]|$)/;

/** Serves the dashboard's files, and index.html for any other path that may be one of the dashboard's pages. */
export async function dashboardRoutes(server: Server): Promise<void> {
  await registerOpen(server, async (scope) => {
    await scope.register(staticFiles, {
      root: BUILT_DASHBOARD,
      cacheControl: false,
      // An asset's file name contains its content hash, so the asset can be cached for ever.
      setHeaders: (response, path) =>
        response.setHeader(
          'cache-control',
          path.startsWith(join(BUILT_DASHBOARD, 'assets')) ? 'max-age=31536000, immutable' : 'no-cache',
        ),
    });
    scope.setNotFoundHandler(({ method, url }, reply) => {
      if (!['GET', 'HEAD'].includes(method) || NOT_A_PAGE.test(url)) {
        throw httpError(404, `There is no route ${method} ${url.split('?')[0]}. /api/docs lists them.`);
      }
      if (!existsSync(join(BUILT_DASHBOARD, 'index.html'))) {
        throw httpError(503, 'The dashboard is not built. Run `npm run build`.');
      }
      return reply.sendFile('index.html');
    });
  });
}
