/** Checks whether the Gemini CLI's Google login can be used. Google no longer serves the CLI to personal accounts. */
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '#contracts';
import type { Cli } from './adapter.ts';
import { PERSONAL_GOOGLE_LOGIN } from './fault.ts';
import { readIfPresent } from './output.ts';

export const LOGIN_FILE = 'oauth_creds.json';
export const PROJECT_VARIABLES = ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT_ID'];

const loginSchema = z.object({ type: z.string().default(''), id_token: z.string().default('') });

export function storedLogin(env: Cli['env']): string {
  return join(env.GEMINI_CLI_HOME ?? env.HOME, '.gemini', LOGIN_FILE);
}

/**
 * The problem to show for a personal Google login, or null. With a Cloud project set it is always null, because the
 * account may then hold a licence that we cannot check.
 */
export async function loginProblem({ env }: Cli): Promise<string | null> {
  if (PROJECT_VARIABLES.some((name) => name in env)) return null;
  const login = parseJson(await readIfPresent(storedLogin(env)), loginSchema);
  return login && isOrganisations(login) ? null : PERSONAL_GOOGLE_LOGIN;
}

/** Whether the login is an organisation's: a federated or service account, or a Workspace account (claim `hd`). */
function isOrganisations({ type, id_token }: z.infer<typeof loginSchema>): boolean {
  const claims = Buffer.from(id_token.split('.')[1] ?? '', 'base64url').toString();
  return (
    /^(?:external|service)_account/.test(type) ||
    parseJson(claims, z.object({ hd: z.string() })) !== undefined
  );
}
