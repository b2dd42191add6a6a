import { z } from 'zod';
import { reportQuerySchema } from '#contracts';
import type { Gateway, Server } from '../../gateway.ts';
import { problemResponse } from '../../http/problems.ts';
import { sendDownload } from '../../http/route.ts';
import { openReport } from '../../report/write.ts';

const fileResponse = {
  description: 'The report. A failure on the way breaks the connection.',
  content: { 'text/html': { schema: z.unknown() } },
};

export function reportRoutes(server: Server, gateway: Gateway): void {
  server.get(
    '/api/report',
    {
      // Fastify would answer a HEAD request by writing the whole report.
      exposeHeadRoute: false,
      schema: {
        summary: 'Tournaments or exams as one offline HTML file',
        querystring: reportQuerySchema,
        response: { 200: fileResponse, ...problemResponse },
      },
    },
    async ({ query }, reply) => {
      const html = await openReport(gateway, query);
      reply
        .type('text/html; charset=utf-8')
        .header('content-disposition', 'attachment; filename="agora-report.html"');
      return sendDownload(reply, html);
    },
  );
}
