import { z } from 'zod';
import { exportQuerySchema } from '#contracts';
import { MATCH_COLUMNS, TURN_COLUMNS } from '../../export/columns.ts';
import { FORMATS, print } from '../../export/formats.ts';
import { openMatches, turnsIn } from '../../export/read.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { problemResponse } from '../../http/problems.ts';
import { sendDownload } from '../../http/route.ts';

const fileResponse = {
  description: 'The rows, newest match first. A failure on the way breaks the connection.',
  content: Object.fromEntries(
    Object.values(FORMATS).map(({ mediaType }) => [mediaType, { schema: z.unknown() }]),
  ),
};

export function exportRoutes(server: Server, { bus }: Gateway): void {
  server.get(
    '/api/export',
    {
      // Fastify would answer a HEAD request by reading the whole export.
      exposeHeadRoute: false,
      schema: {
        summary: 'Matches or turns, streamed as CSV or JSON Lines',
        querystring: exportQuerySchema,
        response: { 200: fileResponse, ...problemResponse },
      },
    },
    async ({ query: { rows, format, ...filters } }, reply) => {
      const matches = await openMatches(bus, filters);
      const lines =
        rows === 'matches'
          ? print(matches, MATCH_COLUMNS, FORMATS[format])
          : print(turnsIn(bus, matches), TURN_COLUMNS, FORMATS[format]);
      reply
        .type(`${FORMATS[format].mediaType}; charset=utf-8`)
        .header('content-disposition', `attachment; filename="agora-${rows}.${format}"`);
      return sendDownload(reply, lines);
    },
  );
}
