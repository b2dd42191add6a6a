import { z } from 'zod';
import { type ExportQuery, exportQuerySchema } from '#contracts';
import { type Bus, childController } from '#kit';
import { openAnswers } from '../../export/answers.ts';
import { ANSWER_COLUMNS, MATCH_COLUMNS, POSITION_COLUMNS, TURN_COLUMNS } from '../../export/columns.ts';
import { FORMATS } from '../../export/formats.ts';
import { positionsOfAnswers, positionsOfMatches, solveDistinct } from '../../export/positions.ts';
import { openMatches, turnsIn } from '../../export/read.ts';
import type { Gateway, Server } from '../../gateway.ts';
import { problemResponse } from '../../http/problems.ts';
import { sendDownload } from '../../http/route.ts';

const fileResponse = {
  description: 'The rows, newest first. A failure on the way breaks the connection.',
  content: Object.fromEntries(
    Object.values(FORMATS).map(({ contentType }) => [contentType.split(';')[0], { schema: z.unknown() }]),
  ),
};

export function exportRoutes(server: Server, { bus, signal }: Gateway): void {
  server.get(
    '/api/export',
    {
      // Fastify would answer a HEAD request by reading the whole export.
      exposeHeadRoute: false,
      schema: {
        summary: 'Matches, turns, exam answers or solved positions, streamed as CSV, JSON Lines or Parquet',
        querystring: exportQuerySchema,
        response: { 200: fileResponse, ...problemResponse },
      },
    },
    async ({ query }, reply) => {
      const { rows = query.exam ? 'answers' : 'matches', format } = query;
      const wanted = childController(signal);
      reply.raw.once('close', () => wanted.abort());
      const chunks = await openExport(bus, { ...query, rows }, wanted.signal);
      reply
        .type(FORMATS[format].contentType)
        .header('content-disposition', `attachment; filename="agora-${rows}.${format}"`);
      return sendDownload(reply, chunks);
    },
  );
}

async function openExport(
  bus: Bus,
  { rows, format, exam, ...filters }: ExportQuery,
  signal: AbortSignal,
): Promise<AsyncIterable<string | Uint8Array>> {
  const { print } = FORMATS[format];
  if (exam || rows === 'answers') {
    const answers = await openAnswers(bus, { exam, agent: filters.agent });
    if (rows === 'answers') return print(answers, ANSWER_COLUMNS);
    return print(await solveDistinct(bus, positionsOfAnswers(answers), signal), POSITION_COLUMNS);
  }
  const matches = await openMatches(bus, filters);
  if (rows === 'matches') return print(matches, MATCH_COLUMNS);
  if (rows === 'turns') return print(turnsIn(bus, matches), TURN_COLUMNS);
  return print(await solveDistinct(bus, positionsOfMatches(matches), signal), POSITION_COLUMNS);
}
