/** The bodies of the dashboard's sign-in routes. */
import { z } from 'zod';

export const sessionSchema = z.object({
  token_required: z.boolean(),
  operator: z.boolean().describe('Whether this caller may start matches and read prompts.'),
  services: z.array(z.string()).describe('The services that this stack is meant to run.'),
});
export type Session = z.infer<typeof sessionSchema>;

export const signInRequestSchema = z.object({ token: z.string() });
