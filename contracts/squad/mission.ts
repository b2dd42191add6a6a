import { z } from 'zod';
import { spendingSchema } from './spending.ts';
import { filledTextSchema, MAX_BRIEF_CHARS } from './text.ts';

/** The mission that holds tasks and agents created without a mission id. It has no Director and never ends. */
export const DEFAULT_MISSION_ID = '00000000-0000-4000-8000-000000000000';

export const missionIdSchema = z.uuid('a mission id is a UUID').toLowerCase();
export const goalSchema = filledTextSchema(MAX_BRIEF_CHARS);

function wholeLimit(max: number): z.ZodInt {
  const rule = `must be a whole number from 1 to ${max}`;
  return z.int(rule).min(1, rule).max(max, rule);
}

const BUDGET_RULE = 'must be a number of dollars above 0, and at most 1000000';

export const limitsSchema = z.object({
  maxBudgetUsd: z.number(BUDGET_RULE).positive(BUDGET_RULE).max(1_000_000, BUDGET_RULE),
  maxTokens: wholeLimit(1e12).describe('In and out, cached input included.'),
  maxAgents: wholeLimit(1000).describe('The Director and the Specialists that it spawns.'),
  maxTurns: wholeLimit(1_000_000).describe('The most turns that its agents may take in all.'),
});
export type Limits = z.infer<typeof limitsSchema>;

export const DEFAULT_LIMITS: Limits = {
  maxBudgetUsd: 5,
  maxTokens: 10_000_000,
  maxAgents: 12,
  maxTurns: 300,
};

export const pauseSchema = z.object({
  reason: z
    .enum(['user', ...limitsSchema.keyof().options, 'maxCrashes', 'stalled', 'provider'])
    .describe('The limit that was reached, or what else stopped it.'),
  detail: z.string().describe('What happened, and how to go on.'),
});
export type Pause = z.infer<typeof pauseSchema>;

export const questionSchema = z.object({
  questionId: z.uuid(),
  agentId: z.uuid(),
  question: z.string(),
  askedAt: z.iso.datetime(),
});
export type Question = z.infer<typeof questionSchema>;

export const missionStatusSchema = z.enum(['running', 'paused', 'completed', 'failed', 'cancelled']);
export type MissionStatus = z.infer<typeof missionStatusSchema>;

export function hasMissionEnded(status: MissionStatus): boolean {
  return status !== 'running' && status !== 'paused';
}

/** A mission without its long texts, as lists and events carry it. */
export const missionSummarySchema = z.object({
  missionId: z.uuid(),
  title: z.string().describe('The start of the goal.'),
  goalVersion: z.int().describe('1, and one more for each amendment.'),
  status: missionStatusSchema,
  pause: pauseSchema.nullable(),
  directorId: z.uuid().nullable(),
  owner: z.string().nullable().describe('The API key that started the mission, or null for the operator.'),
  limits: limitsSchema,
  ...spendingSchema.shape,
  turnsUsed: z.int(),
  agentCount: z.int().describe('The number of agents that count towards maxAgents.'),
  modelCalls: z.int(),
  caveats: z.array(z.string()).describe('Why spentUsd may be too low, such as a model with no price.'),
  questions: z.array(questionSchema).describe("The agents' questions that the user has not answered."),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});
export type MissionSummary = z.infer<typeof missionSummarySchema>;

export const missionSchema = missionSummarySchema.extend({
  goal: z.string().describe('The original goal, without its amendments.'),
  amendments: z.array(z.object({ text: z.string(), createdAt: z.iso.datetime() })),
  result: z.string().nullable().describe('Markdown. For a failed mission, the reason.'),
  unpricedModels: z.array(z.string()).optional().describe('The models whose calls spentUsd leaves out.'),
  lostCalls: z.int().optional().describe('Model calls that were cut off, and have not reported a cost.'),
  lastSeq: z.int().describe('The number of its latest event.'),
});
export type Mission = z.infer<typeof missionSchema>;

/** The spending record from which an API key is charged. It holds no content, and survives the mission's deletion. */
export const missionAccountSchema = missionSchema.pick({
  owner: true,
  status: true,
  spentUsd: true,
  modelCalls: true,
  lostCalls: true,
  unpricedModels: true,
  updatedAt: true,
});
export type MissionAccount = z.infer<typeof missionAccountSchema>;
