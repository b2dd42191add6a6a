import { hashOf, isSameSecret } from '../net/secrets.ts';
import type { Bus } from './bus.ts';

/**
 * Whether `given` is the token that `link.secretFor(purpose)` gave out. A restore changes that key, so the token's
 * owner, such as a match, stores its hash. An owner that release 0.1.0 stored has no hash.
 */
export function isTokenFor({ link }: Bus, purpose: string, given: string, hash: string | undefined): boolean {
  if (isSameSecret(given, link.secretFor(purpose))) return true;
  return hash ? isSameSecret(hashOf(given), hash) : isSameSecret(given, link.backedUpSecretFor(purpose));
}
