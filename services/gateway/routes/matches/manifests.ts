import { z } from 'zod';
import {
  EXAM_LOG,
  examIdSchema,
  type Manifest,
  manifestCheckSchema,
  manifestSchema,
  ROSTER_BUCKET,
  TOURNAMENT_LOG,
  tournamentIdSchema,
  unknownExam,
  unknownTournament,
} from '#contracts';
import { Bucket, packageVersion } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { httpError, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { readManifest } from '../../readers/manifest-reader.ts';
import { checkManifest } from '../../studies/check-manifest.ts';

/** Enough for the most agents, each with the largest configuration. */
const MAX_MANIFEST_BYTES = 1024 * 1024;

const RUNS = [
  { name: 'tournament', id: tournamentIdSchema, log: TOURNAMENT_LOG, unknown: unknownTournament },
  { name: 'exam', id: examIdSchema, log: EXAM_LOG, unknown: unknownExam },
] as const;

export function manifestRoutes(server: Server, { bus }: Gateway): void {
  for (const { name, id: idSchema, log, unknown } of RUNS) {
    server.get(
      `/api/${name}s/:id/manifest`,
      route({
        summary: `The ${name}'s manifest, from which it can be run again`,
        params: z.object({ id: idSchema }),
        returns: manifestSchema,
      }),
      async ({ params: { id } }) => {
        const manifest = await readManifest(bus, log, id);
        return manifest && formatOf(manifest) === name ? manifest : valueOrThrow(unknown(id));
      },
    );
  }

  server.post(
    '/api/manifests/check',
    route({
      summary: 'Compare a manifest with this installation, and get the request that runs it again',
      body: manifestSchema,
      bodyLimit: MAX_MANIFEST_BYTES,
      returns: manifestCheckSchema,
    }),
    async ({ body }) => {
      const announcements = await new Bucket(bus, ROSTER_BUCKET).values();
      if (announcements.length === 0)
        throw httpError(503, 'The agent-runner service is not running, so no agent can be checked.');
      return checkManifest(body, announcements, packageVersion);
    },
  );
}

/** Whether a run is a tournament or an exam. A comparison is one of the two. */
function formatOf({ versions }: Manifest): 'tournament' | 'exam' {
  return versions.bank === null ? 'tournament' : 'exam';
}
