/** Resolves `latest`, which the user may type in place of the id of a match, a run or a mission. */
import { z } from 'zod';
import { type ApiClient, DEFAULT_MISSION_ID, type Query } from '#contracts';
import { UsageError } from '../../stack/errors.ts';

/** The route that lists each kind of thing, newest first. */
const LISTS = {
  match: '/api/history',
  tournament: '/api/tournaments',
  exam: '/api/exams',
  comparison: '/api/comparisons',
  mission: '/api/missions',
};

const idSchema = z.object({ id: z.uuid() }).transform(({ id }) => id);
const missionIdSchema = z.object({ missionId: z.uuid() }).transform(({ missionId }) => missionId);

export async function resolveId<Typed extends string | undefined>(
  api: ApiClient,
  what: keyof typeof LISTS,
  typed: Typed,
  filters: Query = {},
): Promise<string | Typed> {
  if (typed !== 'latest') return typed;
  const schema = what === 'mission' ? missionIdSchema : idSchema;
  const { items } = await api.page(LISTS[what], { ...filters, limit: '2' }, schema);
  const id = items.find((each) => each !== DEFAULT_MISSION_ID);
  if (id === undefined) throw new UsageError(`There is no ${what} yet that "latest" could mean.`);
  return id;
}

/** Turns the tournaments that the user typed into ids, without duplicates: `latest` may also have been given by id. */
export async function resolveTournaments(api: ApiClient, typed: readonly string[] = []): Promise<string[]> {
  const ids = await Promise.all(typed.map((each) => resolveId(api, 'tournament', each)));
  return [...new Set(ids.map((id) => id.toLowerCase()))];
}
