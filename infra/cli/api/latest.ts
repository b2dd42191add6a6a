/** Resolves `latest`, which the user may type in place of the id of a match, a run or a mission. */
import { z } from 'zod';
import { type ApiClient, DEFAULT_MISSION_ID, type Query } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { commandText } from '../terminal/command-text.ts';

/** Reads a listed item as its id, or as null if `latest` skips it. */
type IdSchema = z.ZodType<string | null>;

const idSchema = z.object({ id: z.uuid() }).transform(({ id }) => id);
/** Comparisons are stored and listed as exams or tournaments, but users think of them as a kind of their own. */
const runIdSchema = z
  .object({ id: z.uuid(), comparison: z.unknown().optional() })
  .transform(({ id, comparison }) => (comparison ? null : id));
const missionIdSchema = z
  .object({ missionId: z.uuid() })
  .transform(({ missionId }) => (missionId === DEFAULT_MISSION_ID ? null : missionId));

/** The route that lists each kind of thing, newest first, and how to read its items. */
const LISTS = {
  match: ['/api/history', idSchema],
  tournament: ['/api/tournaments', runIdSchema],
  exam: ['/api/exams', runIdSchema],
  comparison: ['/api/comparisons', idSchema],
  mission: ['/api/missions', missionIdSchema],
} satisfies Record<string, [path: string, schema: IdSchema]>;

const PAGE_SIZE = '10';

export async function resolveId<Typed extends string | undefined>(
  api: ApiClient,
  what: keyof typeof LISTS,
  typed: Typed,
  filters: Query = {},
): Promise<string | Typed> {
  if (typed !== 'latest') return typed;
  const [path, schema]: [string, IdSchema] = LISTS[what];
  let cursor: string | undefined;
  let hasSkipped = false;
  do {
    const { items, nextCursor } = await api.page(path, { ...filters, limit: PAGE_SIZE, cursor }, schema);
    const id = items.find((each) => each !== null);
    if (id) return id;
    hasSkipped ||= items.length > 0;
    cursor = nextCursor ?? undefined;
  } while (cursor);
  const hint =
    hasSkipped && schema === runIdSchema
      ? ` For a comparison, give its id from \`${commandText('compare list')}\`.`
      : '';
  throw new UsageError(`There is no ${what} yet that "latest" could mean.${hint}`);
}

/** Turns the runs that the user typed into ids, without duplicates: `latest` may also have been given by id. */
export async function resolveIds(
  api: ApiClient,
  what: 'tournament' | 'exam',
  typed: readonly string[] = [],
): Promise<string[]> {
  const ids = await Promise.all(typed.map((each) => resolveId(api, what, each)));
  return [...new Set(ids.map((id) => id.toLowerCase()))];
}
