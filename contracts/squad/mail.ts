import { z } from 'zod';

/** Stands for the person behind the mission, as a sender and as a recipient. */
export const USER = 'user';
/** Stands for the coordinator, as the sender of reminders. */
export const COORDINATOR = 'coordinator';

export const PREVIEW_CHARS = 100;

export const messageTypeSchema = z.enum(['task', 'result', 'status', 'error']);
/** The most urgent first. */
export const prioritySchema = z.enum(['high', 'normal', 'low']);

export const messageSchema = z.object({
  messageId: z.uuid(),
  missionId: z.uuid(),
  fromAgent: z.string().describe('An agent id, "user" or "coordinator".'),
  toAgent: z.string().describe('An agent id or "user".'),
  content: z.string(),
  type: messageTypeSchema,
  threadId: z.string(),
  priority: prioritySchema,
  readAt: z.iso.datetime().nullable(),
  createdAt: z.iso.datetime(),
});
export type Message = z.infer<typeof messageSchema>;

export const messageSummarySchema = messageSchema
  .omit({ content: true, readAt: true })
  .extend({ preview: z.string().describe(`The first ${PREVIEW_CHARS} characters.`) });
export type MessageSummary = z.infer<typeof messageSummarySchema>;
