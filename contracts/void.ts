/** Voiding leaves a match or a tournament out of every figure, and keeps it in history. */
import { z } from 'zod';
import { cloudEventSchema } from './cloud-event.ts';

export const voidMarkSchema = z.object({
  id: z.uuid(),
  kind: z.enum(['match', 'tournament']),
  voided: z.boolean(),
});
export type VoidMark = z.infer<typeof voidMarkSchema>;

export const voidEventSchema = cloudEventSchema('agora.void.set', voidMarkSchema).describe(
  'The operator voided a match or a tournament, or undid that. The event with the latest time holds.',
);
export type VoidEvent = z.infer<typeof voidEventSchema>;
