import { type Caller, IDENTIFY_CALLER } from '#contracts';
import { ask, type Bus, delegatedToken } from '#kit';
import { type Answer, denialOfProblem, deny } from './answer.ts';

export const NO_PASS = deny('AUTH_FAILED', 'The playground is reached through the gateway.', 403);

export interface Credentials {
  token?: string | undefined;
  cookie?: string | undefined;
  /** Given with a token's first use, to count it if it is wrong. */
  address?: string | undefined;
}

/** A key that was given no name goes by its id, which is not for the rooms to see. */
export function publicNameOf({ id, name }: Caller): string | null {
  return name === id ? null : name;
}

/** Asks the gateway who this is, and whether it may chat. */
export async function identify(bus: Bus, given: Credentials, isCounted: boolean): Promise<Answer<Caller>> {
  const credentials = given.token ? { token: given.token, address: given.address } : { cookie: given.cookie };
  const caller = await ask(bus, IDENTIFY_CALLER, { ...credentials, isCounted });
  if (!caller.ok && caller.problem.status === 400)
    return deny('AUTH_FAILED', 'That is too long for a token.');
  if (!caller.ok) return denialOfProblem(caller.problem);
  if (caller.value.scopes.includes('chat')) return caller;
  return deny('AUTH_FAILED', 'This key lacks the scope "chat". Ask the operator for one that has it.', 403);
}

/** Whether this caller can never come back, as after its key was revoked. A gateway that is away revokes nothing. */
export async function isRevoked(bus: Bus, callerId: string): Promise<boolean> {
  const caller = await identify(bus, { token: delegatedToken(bus, callerId) }, false);
  return !caller.ok && caller.status === 401;
}
