import { z } from 'zod';
import {
  examIdSchema,
  matchIdSchema,
  READ_EXAM,
  SET_VOID,
  tournamentIdSchema,
  voidMarkSchema,
} from '#contracts';
import type { Gateway, Server } from '../../gateway.ts';
import { askOrThrow, httpError } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { isVoided } from '../../readers/void-marks.ts';

const TARGETS = [
  { kind: 'match', article: 'a', url: '/api/game/:id/void', idSchema: matchIdSchema },
  { kind: 'tournament', article: 'a', url: '/api/tournaments/:id/void', idSchema: tournamentIdSchema },
  { kind: 'exam', article: 'an', url: '/api/exams/:id/void', idSchema: examIdSchema },
] as const;

export function voidRoutes(server: Server, gateway: Gateway): void {
  for (const { kind, article, url, idSchema } of TARGETS) {
    for (const voided of [true, false]) {
      const summary = voided
        ? `Leave ${article} ${kind} out of every figure; history keeps it`
        : `Count a void ${kind} again`;
      const options = route({ summary, params: z.object({ id: idSchema }), returns: voidMarkSchema });
      server[voided ? 'post' : 'delete'](url, options, async ({ params: { id } }) => {
        if (kind === 'match') await checkMatch(gateway, id, voided);
        else if (kind === 'tournament') await gateway.readTournament(id);
        else await askOrThrow(gateway.bus, READ_EXAM, { exam_id: id });
        return askOrThrow(gateway.bus, SET_VOID, { id, kind, voided });
      });
    }
  }
}

async function checkMatch({ bus, matches }: Gateway, id: string, voided: boolean): Promise<void> {
  const { tournament_id } = (await matches.latest(id)).data;
  if (!voided && (await isVoided(bus, tournament_id)))
    throw httpError(409, `The match ${id} is void with its tournament. Unvoid ${tournament_id}.`);
}
