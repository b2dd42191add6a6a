import { problem } from '#contracts';
import type { Gateway, Server } from '../../gateway.ts';
import { ProblemError } from '../../http/problems.ts';

export async function mcpRoutes(server: Server, gateway: Gateway): Promise<void> {
  await server.register(async (scope: Server) => {
    // Leave the body for the MCP SDK to parse, so that malformed input gets MCP's own errors.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));

    scope.post(
      '/mcp',
      { config: { forWorkers: true }, schema: { summary: "The squad's tools, over MCP (Streamable HTTP)" } },
      async (request, reply) => {
        const { serveMcp } = await import('../../squad/mcp-server.ts');
        reply.hijack();
        await serveMcp(gateway, request.worker, request.raw, reply.raw);
      },
    );

    scope.route({
      method: ['GET', 'DELETE'],
      url: '/mcp',
      config: { forWorkers: true },
      schema: { hide: true },
      handler: (_request, reply) => {
        reply.header('allow', 'POST');
        throw new ProblemError({
          ...problem(405, 'This MCP server keeps no session and opens no stream. POST each message.'),
          title: 'Method Not Allowed',
        });
      },
    });
  });
}
