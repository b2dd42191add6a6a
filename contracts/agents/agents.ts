import { z } from 'zod';
import { accept, type Result, refuse } from '../bus/problem.ts';
import { roleOfferSchema } from './roles.ts';

// An agent's id. It may not hold `~`, which `agentToken` puts in place of dots to make one token of a NATS subject.
export const agentIdSchema = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/,
    'an agent id is 1 to 64 letters, digits, dots, dashes or underscores, starting with a letter or digit',
  );

export const configIdSchema = z
  .string()
  .regex(/^[0-9a-f]{12}$/)
  .describe("A hash of what decides play: model, settings, prompt and the bot's files. Never a key.");

export const DEFAULT_MOVE_TIMEOUT_MS = 60_000;
const MIN_MOVE_TIMEOUT_MS = 100;
const MAX_MOVE_TIMEOUT_MS = 3_600_000;
const TIMEOUT_RULE = `a move timeout is a whole number of milliseconds from ${MIN_MOVE_TIMEOUT_MS} to ${MAX_MOVE_TIMEOUT_MS}`;
export const moveTimeoutMsSchema = z
  .int(TIMEOUT_RULE)
  .min(MIN_MOVE_TIMEOUT_MS, TIMEOUT_RULE)
  .max(MAX_MOVE_TIMEOUT_MS, TIMEOUT_RULE);

export const agentKindSchema = z.enum(['builtin', 'command', 'cli', 'api', 'a2a', 'human']);
export type AgentKind = z.infer<typeof agentKindSchema>;

/** One version of one agent. A match records the versions that it began with, and jobs are queued by version. */
export const agentRefSchema = z.object({ id: agentIdSchema, config_id: configIdSchema });
export type AgentRef = z.infer<typeof agentRefSchema>;

export const priceSchema = z.object({
  input: z.number().describe('Dollars for a million tokens in.'),
  output: z.number().describe('Dollars for a million tokens out, reasoning included.'),
  call: z.number().describe('Dollars for each call, on top.'),
  cached_input: z.number().optional().describe('Dollars for a million tokens read from the cache.'),
  cache_write: z.number().optional().describe('Dollars for a million tokens written to the cache.'),
});
export type Price = z.infer<typeof priceSchema>;

export const configurationSchema = z
  .record(z.string(), z.unknown())
  .describe('The model, settings and prompt that the config_id is a hash of. Never a key.');
export type Configuration = z.infer<typeof configurationSchema>;

export const agentOfferSchema = agentRefSchema.extend({
  kind: agentKindSchema,
  model: z.string().nullable(),
  description: z.string(),
  timeout_ms: moveTimeoutMsSchema,
  concurrency: z.int().nullable().describe('The most calls at once, across all runners; null for no limit.'),
  price: priceSchema.nullable().describe('From the agents file, or else from the price table.'),
  reasoning: z
    .object({ effort: z.string().nullable() })
    .optional()
    .describe('Present for a model that reasons before it answers.'),
  max_tokens: z.int().optional().describe('Its limit on output, if it has one.'),
  has_price: z
    .boolean()
    .describe('Whether its calls have a known cost: it is free, has a price, or reports one.'),
  configuration: configurationSchema,
  problem: z.string().nullable().describe('Why it cannot play, with the remedy; null when it can.'),
});
export type AgentOffer = z.infer<typeof agentOfferSchema>;

/** What a runner publishes in the roster bucket while it is running. */
export const announcementSchema = z.object({
  version: z.literal(1),
  runner_id: z.string(),
  /** When this runner's agents last changed. If runners define an id differently, the latest change wins. */
  changed_at: z.iso.datetime(),
  agents: z.array(agentOfferSchema),
  /** Earlier versions of agents, which the runner still serves to the matches that began with them. */
  retired: z.array(agentRefSchema),
  /** What is wrong with the agents file, while the runner goes on with the last good one. */
  config_problem: z.string().nullable(),
  /** The version of the rules by which this runner reads replies. */
  reader_version: z.int().optional(),
  /** The squad roles that this runner can fill, and with which models. */
  roles: z.array(roleOfferSchema).optional(),
});
export type Announcement = z.infer<typeof announcementSchema>;

// An agent on the public roster. Its configuration is left out, because a prompt or command may be private.
export const rosterEntrySchema = agentOfferSchema.omit({ configuration: true }).extend({
  available: z.boolean(),
  runners: z.int().describe('How many runners can play it now.'),
});
export type RosterEntry = z.infer<typeof rosterEntrySchema>;
export type KnownAgent = RosterEntry & AgentOffer;

/** A player whose moves are posted over HTTP. It needs no runner. */
export const HUMAN: KnownAgent = {
  id: 'human',
  config_id: '000000000000',
  kind: 'human',
  model: null,
  description: 'You, or a program that posts its moves. Unrated.',
  timeout_ms: 15 * 60_000,
  concurrency: null,
  price: null,
  has_price: true,
  configuration: {},
  problem: null,
  available: true,
  runners: 0,
};

/** Merges all runners' offers into one entry for each agent. An offer that can play takes priority. */
export function rosterOf(announcements: readonly Announcement[]): KnownAgent[] {
  const offers = announcements
    .toSorted((a, b) => b.changed_at.localeCompare(a.changed_at))
    .flatMap((announcement) => announcement.agents);
  const playable = offers.filter((offer) => offer.problem === null);
  const roster = new Map<string, KnownAgent>();
  for (const offer of [...playable, ...offers]) {
    if (roster.has(offer.id)) continue;
    const runners = playable.filter((other) => isSameAgent(other, offer)).length;
    roster.set(offer.id, { ...offer, available: runners > 0, runners });
  }
  return [...roster.values(), HUMAN];
}

/** The agent's current version, or a refusal that lists the agents that can play. */
export function findPlayable(id: string, announcements: readonly Announcement[]): Result<KnownAgent> {
  const roster = rosterOf(announcements);
  const entry = roster.find((agent) => agent.id === id);
  if (entry?.available) return accept(entry);
  if (announcements.length === 0)
    return refuse(503, 'The agent-runner service is not running, so no agent can play.');
  const playable = roster.filter((agent) => agent.available).map((agent) => agent.id);
  const choices = `These can play: ${playable.join(', ')}.`;
  if (entry) return refuse(400, `The agent "${id}" cannot play. ${entry.problem} ${choices}`);
  const unread = configProblemsOf(announcements).map(
    (problem) => ` The agents file was not loaded: ${problem}`,
  );
  return refuse(400, `There is no agent "${id}". ${choices}${unread.join('')}`);
}

export function isSameAgent(a: AgentRef, b: AgentRef): boolean {
  return a.id === b.id && a.config_id === b.config_id;
}

export function configProblemsOf(announcements: readonly Announcement[]): string[] {
  return [...new Set(announcements.flatMap((announcement) => announcement.config_problem ?? []))];
}

/** One entry for each runner, which the runner renews while it is running. */
export const ROSTER_BUCKET = { name: 'ROSTER', ttlMs: 15_000, schema: announcementSchema };

/** The tickets of the distributed semaphores that limit concurrent calls to an agent. */
export const SEMAPHORES_BUCKET = {
  name: 'LINES',
  ttlMs: 8000,
  schema: z.object({ version: z.literal(1), ticket: z.int().nullable() }),
};

export const configProblemsSchema = z.array(z.string());
