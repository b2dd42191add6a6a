/** The URL parameters of each page. An invalid value is dropped, so that any link opens. */
import { z } from 'zod';
import {
  agentIdSchema,
  answersQuerySchema,
  bankVersionSchema,
  CELLS,
  configIdSchema,
  historyQuerySchema,
  MAX_PAGE_SIZE,
  MAX_TITLE_CHARS,
  matchStatusSchema,
  pagingSchema,
  type Rating,
  tournamentFormatSchema,
  tournamentIdSchema,
} from '#contracts';

function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const homeSearchSchema = z.object({ a: lenient(agentIdSchema), b: lenient(agentIdSchema) });

export const matchSearchSchema = z.object({
  ply: lenient(z.coerce.number().int().min(0).max(CELLS)),
  analysis: lenient(z.enum(['on', 'off'])),
});
export type MatchSearch = z.infer<typeof matchSearchSchema>;

export const historySearchSchema = z.object({
  agent: lenient(agentIdSchema),
  status: lenient(matchStatusSchema),
  tournament: lenient(tournamentIdSchema),
  limit: lenient(z.coerce.number().int().min(1).max(MAX_PAGE_SIZE)),
  cursor: lenient(historyQuerySchema.shape.cursor),
});
export type HistorySearch = z.infer<typeof historySearchSchema>;

const typed = lenient(z.string().max(2000));
const ticked = lenient(z.literal('on'));

/** The fields of the form for a new tournament, exam or comparison as they were typed, and the cursor of the list. */
export const runsSearchSchema = z.object({
  agents: typed,
  format: lenient(tournamentFormatSchema),
  challenger: lenient(agentIdSchema),
  a: lenient(agentIdSchema),
  b: lenient(agentIdSchema),
  games: ticked,
  fresh: ticked,
  bank: lenient(z.coerce.number().pipe(bankVersionSchema)),
  positions: typed,
  margin: typed,
  pairs: typed,
  concurrency: typed,
  budget: typed,
  cost: typed,
  calls: typed,
  timeout: typed,
  seed: typed,
  cursor: lenient(historyQuerySchema.shape.cursor),
});
export type Draft = Omit<z.infer<typeof runsSearchSchema>, 'cursor'>;

/** Which of an exam's positions its page lists. */
export const examSearchSchema = z.object({
  agent: lenient(agentIdSchema),
  versus: lenient(agentIdSchema),
  show: lenient(z.literal('all')),
  level: lenient(answersQuerySchema.shape.level),
  theme: lenient(answersQuerySchema.shape.theme),
  cursor: lenient(answersQuerySchema.shape.cursor),
});
export type ExamSearch = z.infer<typeof examSearchSchema>;

export const leaderboardSearchSchema = z.object({
  tournament: lenient(tournamentIdSchema),
  // Kept as it was typed, so that a malformed anchor gets the API's explanation and not an unanchored table.
  anchor: lenient(z.string().min(1)),
});

export const agentSearchSchema = z.object({
  config_id: lenient(configIdSchema),
  model: lenient(z.string()),
});
export type AgentSearch = z.infer<typeof agentSearchSchema>;

/** The URL parameters that select one version of an agent on its page. */
export function versionSearchOf({ config_id, model }: Pick<Rating, 'config_id' | 'model'>): AgentSearch {
  return { config_id, model: model ?? undefined };
}

export const missionsSearchSchema = z.object({ cursor: lenient(pagingSchema.shape.cursor) });

export const missionSearchSchema = z.object({
  tab: lenient(z.enum(['tasks', 'mail', 'files'])),
  agent: lenient(z.uuid()),
  show: lenient(z.literal('checkpoints')),
  task: lenient(z.uuid()),
  thread: lenient(z.string().min(1).max(MAX_TITLE_CHARS)),
});
export type MissionSearch = z.infer<typeof missionSearchSchema>;

export const roomsSearchSchema = z.object({ room: lenient(z.string().min(1).max(200)) });

// Accept only a path on this origin: browsers read `//host` and `/\host` as other sites.
export const signInSearchSchema = z.object({ next: lenient(z.string().regex(/^\/(?![/\\])\S*$/)) });

/** Parses a URL's query as plain strings. The router's parser reads JSON, and would turn an agent named `1e3` into a number. */
export function parseSearch(search: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(search));
}
