import { createHash } from 'node:crypto';
import { type Caller, memberNameSchema } from '#contracts';
import type { Identity } from './requests.ts';

export interface Profile {
  name?: string | undefined;
  description?: string | undefined;
}

/** A context's identity in the rooms. The caller chooses the context id, so keys and names use only a hash of it. */
export function identityOf(
  caller: Pick<Caller, 'id' | 'name'>,
  contextId: string,
  profile: Profile,
): Identity {
  return {
    callerId: caller.id,
    digest: createHash('sha256').update(`${caller.id} ${contextId}`).digest('hex').slice(0, 32),
    name: profile.name ?? memberNameSchema.safeParse(caller.name).data ?? null,
    description: profile.description ?? null,
  };
}
