import { z } from 'zod';
import { filledTextSchema, MAX_BODY_CHARS, MAX_BRIEF_CHARS, MAX_TITLE_CHARS, textSchema } from './text.ts';

export const MAX_DEPENDENCIES = 20;

export const taskIdSchema = z.uuid('a task id is a UUID').toLowerCase();

const STATUSES = ['pending', 'assigned', 'in_progress', 'completed', 'failed', 'cancelled'] as const;
export const taskStatusSchema = z.enum(STATUSES, `must be one of ${STATUSES.join(', ')}`);
export type TaskStatus = z.infer<typeof taskStatusSchema>;

export const OPEN_TASK_STATUSES: readonly TaskStatus[] = ['pending', 'assigned', 'in_progress'];

/** A task without its long texts, as events carry it. */
export const taskSummarySchema = z.object({
  taskId: z.uuid(),
  missionId: z.uuid(),
  parentTaskId: z.uuid().nullable(),
  assignedTo: z.uuid().nullable(),
  title: z.string(),
  status: taskStatusSchema,
  dependsOn: z.array(z.uuid()).describe('The task starts once these are completed, and gets their results.'),
  version: z.int().describe('Increases with each rewrite. Work for an earlier version is refused.'),
  goalVersion: z.int().describe('The version of the goal for which the task was written.'),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});
export type TaskSummary = z.infer<typeof taskSummarySchema>;

export const taskSchema = taskSummarySchema.extend({
  description: z.string(),
  result: z.string().nullable().describe('The output; for a failed task, the reason.'),
});
export type Task = z.infer<typeof taskSchema>;

export const newTaskSchema = z.object({
  title: filledTextSchema(MAX_TITLE_CHARS),
  description: textSchema(MAX_BRIEF_CHARS),
  parentTaskId: taskIdSchema.nullish().describe('The task that this is a part of.'),
  dependsOn: z
    .array(taskIdSchema)
    .max(MAX_DEPENDENCIES, `must name at most ${MAX_DEPENDENCIES} tasks`)
    .optional()
    .describe('Tasks that must be completed first. Their results are handed to this one.'),
});
export type NewTask = z.infer<typeof newTaskSchema>;

export const taskResultSchema = textSchema(MAX_BODY_CHARS);

export const statusChangeSchema = z.object({
  status: taskStatusSchema,
  result: taskResultSchema.optional(),
  version: z.int().optional().describe('The version that the work was done for. An earlier one is refused.'),
});
export type StatusChange = z.infer<typeof statusChangeSchema>;
