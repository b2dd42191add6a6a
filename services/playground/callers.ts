import { type Caller, IDENTIFY_CALLER } from '#contracts';
import { ask, type Bus, delegatedToken } from '#kit';
import { type Answer, denialOfProblem, deny } from './answer.ts';

export const NOT_FROM_GATEWAY = deny('AUTH_FAILED', 'The playground is reached through the gateway.', 403);

export interface Credentials {
  token?: string | undefined;
  cookie?: string | undefined;
  /** The client's IP address. Pass it on a token's first use, so that the gateway can limit wrong guesses. */
  address?: string | undefined;
}

/** The caller's name, or null for an unnamed key, whose id must not be shown in the rooms. */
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

/** Whether the caller's key or token has been revoked. False if the gateway cannot be reached. */
export async function isRevoked(bus: Bus, callerId: string): Promise<boolean> {
  const caller = await identify(bus, { token: delegatedToken(bus, callerId) }, false);
  return !caller.ok && caller.status === 401;
}
