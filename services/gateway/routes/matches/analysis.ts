import { z } from 'zod';
import { ANALYSE, analysisSchema, positionSchema } from '#contracts';
import { childController, flagSchema } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { askOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';

const movesTextSchema = z
  .string()
  .default('')
  .transform((text, context) => {
    const words = text.trim() === '' ? [] : text.split(',').map((word) => word.trim());
    const ply = words.findIndex((word) => !/^-?\d{1,9}$/.test(word));
    if (ply >= 0)
      context.addIssue(
        `the move at ply ${ply} is not a column; give whole numbers from 0 to 6, apart by commas`,
      );
    return words.map(Number);
  })
  .pipe(positionSchema)
  .describe('The columns played so far, such as 3,3. Empty for the empty board.');

const querySchema = z.object({
  moves: movesTextSchema,
  distance: flagSchema.default(false).describe('Also give the distance to the end, which takes longer.'),
});

export function analysisRoutes(server: Server, { bus, signal }: Gateway): void {
  server.get(
    '/api/analysis',
    route({
      summary: "A position's exact value, and each column's",
      querystring: querySchema,
      returns: analysisSchema,
    }),
    async ({ query }, reply) => {
      const wanted = childController(signal);
      reply.raw.once('close', () => wanted.abort());
      return askOrThrow(bus, ANALYSE, query, wanted.signal);
    },
  );
}
