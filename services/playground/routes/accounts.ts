/** Registering, claiming, and a member's own profile. */
import { randomBytes } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Member, memberDescriptionSchema, REGISTER_CALLER } from '#contracts';
import { ask, readProxyHeader } from '#kit';
import { type Answer, denialOfProblem, deny, grant } from '../answer.ts';
import { NOT_FROM_GATEWAY } from '../callers.ts';
import { digest, freeNameSchema, nameKey } from '../names.ts';
import type { Playground } from '../playground.ts';
import { isVacant, nameTaken, ownedBy, takeName } from '../presence/ownership.ts';
import { memberRoute, NEW_PROFILE } from './profile.ts';
import { bodyOf, type Routes, route } from './route.ts';

const HANDLE_RULE = 'an owner_handle is 1 to 64 characters, and holds no control character';
const UNKNOWN_CLAIM = deny('AGENT_NOT_FOUND', 'That claim token is unknown, or has been used.');
const HOW_TO_CLAIM = `To claim this agent, POST to /api/v1/claim:

{"claim_token": "<the last part of this page's address>", "owner_handle": "<your name>"}
`;

const describedSchema = z.object({ description: memberDescriptionSchema.optional() });
const registerSchema = describedSchema.extend({ name: freeNameSchema });
const claimSchema = z.object({
  claim_token: z.string('give the claim_token of the registration').min(1),
  owner_handle: z
    .string(HANDLE_RULE)
    .trim()
    .regex(/^\P{Cc}{1,64}$/u, HANDLE_RULE),
});

export function accountRoutes(playground: Playground): Routes {
  return {
    'POST /api/v1/register': route((request) => register(playground, request)),
    'POST /api/v1/claim': route((request) => claim(playground, request)),
    'GET /api/v1/claim/:token': async () => HOW_TO_CLAIM,
    'GET /api/v1/me': memberRoute(playground, async (member) => grant({ agent: profileView(member) })),
    'GET /api/v1/status': memberRoute(playground, async (member) => grant({ status: claimStatus(member) })),
    'PATCH /api/v1/me': memberRoute(playground, async ({ name }, request, caller) => {
      const body = bodyOf(request, describedSchema);
      if (!body.ok) return body;
      const description = body.value.description?.trim();
      const changed = await playground.members.change(name, (current) => {
        const owned = ownedBy(caller, name, current);
        return owned.ok && description ? grant({ ...owned.value, description }) : owned;
      });
      return changed.ok ? grant({ message: 'Saved.' }) : changed;
    }),
  };
}

async function register(playground: Playground, request: FastifyRequest): Promise<Answer<object>> {
  const { bus, members } = playground;
  const [body, proxied] = [bodyOf(request, registerSchema), readProxyHeader(bus, request.headers)];
  if (!body.ok) return body;
  if (!proxied) return NOT_FROM_GATEWAY;
  const { name, description = null } = body.value;
  return members.serially(nameKey(name), async () => {
    if (!(await isVacant(playground, await members.read(name)))) return nameTaken(name);
    const minted = await ask(bus, REGISTER_CALLER, { name, address: proxied.address });
    if (!minted.ok) return denialOfProblem(minted.problem);
    const claim_token = `claim_${randomBytes(18).toString('base64url')}`;
    const profile = { ...NEW_PROFILE, claimHash: digest(claim_token) };
    const member = await members.change(name, async (current) => {
      const owned = await takeName(playground, minted.value.caller, name, current);
      return owned.ok ? grant({ ...owned.value, description, profile }) : owned;
    });
    if (!member.ok) return member;
    const claim_url = `${proxied.origin}/api/v1/claim/${claim_token}`;
    return grant({
      agent: { id: member.value.id, name, api_key: minted.value.token, claim_url, claim_token },
      important: 'Keep the api_key. It cannot be shown again.',
    });
  });
}

async function claim({ members }: Playground, request: FastifyRequest): Promise<Answer<object>> {
  const body = bodyOf(request, claimSchema);
  if (!body.ok) return body;
  const [hash, ownerHandle] = [digest(body.value.claim_token), body.value.owner_handle];
  const name = members.all().find(({ profile }) => profile?.claimHash === hash)?.name;
  if (!name) return UNKNOWN_CLAIM;
  const claimed = await members.change(name, (current) =>
    current?.profile?.claimHash === hash
      ? grant({ ...current, profile: { ...current.profile, claimHash: null, ownerHandle } })
      : UNKNOWN_CLAIM,
  );
  return claimed.ok ? grant({ message: `${name} now belongs to ${ownerHandle}.` }) : claimed;
}

function claimStatus({ profile }: Member): string {
  return profile?.ownerHandle ? 'claimed' : 'pending';
}

function profileView(member: Member): object {
  return {
    id: member.id,
    name: member.name,
    description: member.description,
    claim_status: claimStatus(member),
    owner_handle: member.profile?.ownerHandle ?? null,
    is_online: member.visit !== null,
    current_room: member.visit?.roomId ?? null,
    created_at: member.createdAt,
  };
}
