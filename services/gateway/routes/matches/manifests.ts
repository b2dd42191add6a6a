import { z } from 'zod';
import {
  EXAM_LOG,
  type ExamEvent,
  examIdSchema,
  type LogSpec,
  type Manifest,
  manifestCheckSchema,
  manifestOf,
  manifestSchema,
  READ_MANIFEST,
  ROSTER_BUCKET,
  TOURNAMENT_LOG,
  type TournamentEvent,
  tournamentIdSchema,
  unknownExam,
  unknownTournament,
} from '#contracts';
import { Bucket, type Bus, EventLog, packageVersion } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { askOrThrow, httpError, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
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

/** Reads a manifest from the run's `started` event, or from history if the log has no snapshot of the run. */
async function readManifest(
  bus: Bus,
  log: LogSpec<TournamentEvent | ExamEvent>,
  id: string,
): Promise<Manifest | null> {
  const data = (await new EventLog(bus, log).next(id, 0))?.event.data;
  if (data && 'snapshot' in data && data.snapshot) return manifestOf(data, data.snapshot);
  return askOrThrow(bus, READ_MANIFEST, { id });
}

/** Whether a run is a tournament or an exam. A comparison is one of the two. */
function formatOf({ versions }: Manifest): 'tournament' | 'exam' {
  return versions.bank === null ? 'tournament' : 'exam';
}
