/** What a tournament or an exam records about its agents and its software when it starts. Its manifest is built from this. */
import { z } from 'zod';
import {
  type AgentRef,
  type Announcement,
  agentIdSchema,
  configurationSchema,
  isSameAgent,
  moveTimeoutMsSchema,
  priceSchema,
} from './agents.ts';

export const snapshotSchema = z
  .object({
    agora_version: z.string().nullable(),
    reader_version: z.int().nullable().describe('The version of the rules by which replies are read.'),
    move_timeout_ms: moveTimeoutMsSchema.optional().describe("The request's timeout, if it had one."),
    agents: z.array(
      z.object({
        id: agentIdSchema,
        model: z.string().nullable(),
        configuration: configurationSchema.nullable(),
        price: priceSchema.nullable(),
      }),
    ),
  })
  .describe("The agents' configurations and prices, and the software's versions, at the start.");
export type Snapshot = z.infer<typeof snapshotSchema>;

export function snapshotOf(
  agents: readonly AgentRef[],
  announcements: readonly Announcement[],
  agora_version: string,
  move_timeout_ms: number | undefined,
): Snapshot {
  const offers = announcements
    .toSorted((a, b) => b.changed_at.localeCompare(a.changed_at))
    .flatMap((announcement) => announcement.agents);
  return {
    agora_version,
    reader_version: readerVersionOf(announcements),
    move_timeout_ms,
    agents: agents.map((agent) => {
      const offer = offers.find((each) => each.problem === null && isSameAgent(each, agent));
      const { model = null, configuration = null, price = null } = offer ?? {};
      return { id: agent.id, model, configuration, price };
    }),
  };
}

/** The version of the runners' reply reader. Null if they differ, as they may during an upgrade. */
export function readerVersionOf(announcements: readonly Announcement[]): number | null {
  const [version = null, ...others] = new Set(announcements.map(({ reader_version }) => reader_version));
  return others.length === 0 ? version : null;
}
