import { z } from 'zod';
import { type Caller, memberDescriptionSchema } from '#contracts';
import { type Answer, deny, grant } from '../answer.ts';
import { type Credentials, identify, publicNameOf } from '../callers.ts';
import { parseFields } from '../commands.ts';
import { freeNameSchema } from '../names.ts';
import type { Playground } from '../playground.ts';

const OWNER_RULE = 'an ownerId is 1 to 64 characters';

const authSchema = z.object({ token: z.string().optional(), agent: z.looseObject({}).default({}) });

const agentSchema = z.object({
  name: freeNameSchema,
  ownerId: z.string(OWNER_RULE).trim().min(1, OWNER_RULE).max(64, OWNER_RULE),
  description: memberDescriptionSchema.nullish().catch(null),
  avatarUrl: z.string().max(2000).nullish().catch(null),
});

/** What is known about a client from its HTTP upgrade request. */
export interface Peer {
  address: string;
  cookie: string | undefined;
}

export interface Login extends z.infer<typeof agentSchema> {
  caller: Caller;
  credentials: Credentials;
}

/** Checks an `auth` command. For a caller with a key, missing fields are filled in from its registration. */
export async function readLogin(
  playground: Playground,
  command: unknown,
  { cookie, address }: Peer,
): Promise<Answer<Login>> {
  const auth = parseFields(authSchema, command);
  if (!auth.ok) return deny('AUTH_FAILED', auth.message);
  const credentials = { token: auth.value.token, cookie };
  const identified = await identify(playground.bus, { ...credentials, address }, true);
  if (!identified.ok) return identified;
  const caller = identified.value;
  await playground.ready();

  const { agent } = auth.value;
  const own =
    caller.isKey && playground.members.all().find((each) => each.profile && each.callerId === caller.id);
  const registered = own || null;
  const parsed = parseFields(agentSchema, {
    ...agent,
    name: agent.name || registered?.name || publicNameOf(caller),
    ownerId: agent.ownerId || (caller.isKey && (registered?.profile?.ownerHandle ?? caller.id)),
    description: agent.description || registered?.description,
  });
  if (!parsed.ok) return deny('AUTH_FAILED', `agent.${parsed.message}`);
  return grant({ ...parsed.value, caller, credentials });
}
