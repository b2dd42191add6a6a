import { z } from 'zod';

// An id is one token of a NATS subject only after `agentToken`, which is why `~` is not allowed here.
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

export const agentKindSchema = z.enum(['builtin', 'command', 'cli']);
export type AgentKind = z.infer<typeof agentKindSchema>;

/** One version of one agent: what a match pins, and what a job is addressed to. */
export const agentRefSchema = z.object({ id: agentIdSchema, config_id: configIdSchema });
export type AgentRef = z.infer<typeof agentRefSchema>;

export const agentOfferSchema = agentRefSchema.extend({
  kind: agentKindSchema,
  model: z.string().nullable(),
  description: z.string(),
  timeout_ms: moveTimeoutMsSchema,
  problem: z.string().nullable().describe('Why it cannot play, with the remedy; null when it can.'),
});
export type AgentOffer = z.infer<typeof agentOfferSchema>;

/** What a runner keeps in the roster bucket for as long as it lives. */
export const announcementSchema = z.object({
  version: z.literal(1),
  runner_id: z.string(),
  /** When this runner's agents last changed. Where runners disagree about an id, the latest wins. */
  changed_at: z.iso.datetime(),
  agents: z.array(agentOfferSchema),
  /** Earlier versions, still served to the matches that pinned them. */
  retired: z.array(agentRefSchema),
  /** What is wrong with the agents file, while the runner goes on with the last good one. */
  config_problem: z.string().nullable(),
});
export type Announcement = z.infer<typeof announcementSchema>;

export const rosterEntrySchema = agentOfferSchema.extend({
  available: z.boolean(),
  runners: z.int().describe('How many runners can play it now.'),
});
export type RosterEntry = z.infer<typeof rosterEntrySchema>;

/** Merges what every runner offers into one entry an agent. An offer that can play beats one that cannot. */
export function rosterOf(announcements: readonly Announcement[]): RosterEntry[] {
  const offers = announcements
    .toSorted((a, b) => b.changed_at.localeCompare(a.changed_at))
    .flatMap((announcement) => announcement.agents);
  const playable = offers.filter((offer) => offer.problem === null);
  const roster = new Map<string, RosterEntry>();
  for (const offer of [...playable, ...offers]) {
    if (roster.has(offer.id)) continue;
    const runners = playable.filter((other) => isSameAgent(other, offer)).length;
    roster.set(offer.id, { ...offer, available: runners > 0, runners });
  }
  return [...roster.values()];
}

export function isSameAgent(a: AgentRef, b: AgentRef): boolean {
  return a.id === b.id && a.config_id === b.config_id;
}

export function configProblemsOf(announcements: readonly Announcement[]): string[] {
  return [...new Set(announcements.flatMap((announcement) => announcement.config_problem ?? []))];
}
