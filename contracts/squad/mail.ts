import { z } from 'zod';

/** The mail address of the person behind the mission, as a sender and as a recipient. */
export const USER = 'user';
/** The sender's address on the reminders that the coordinator mails to agents. */
export const COORDINATOR = 'coordinator';

export const PREVIEW_CHARS = 100;

export const messageTypeSchema = z.enum(['task', 'result', 'status', 'error']);
/** The priorities of mail, the most urgent first. */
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
