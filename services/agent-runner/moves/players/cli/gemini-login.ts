/** Which Google logins the Gemini CLI can play on. Google no longer serves it to personal accounts. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Cli } from './adapter.ts';
import { PERSONAL_GOOGLE_LOGIN } from './fault.ts';
import { parseJson, readIfPresent } from './output.ts';

export const LOGIN_FILE = 'oauth_creds.json';
export const PROJECT_VARIABLES = ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT_ID'];

const loginSchema = z.object({ type: z.string().default(''), id_token: z.string().default('') });

export function storedLogin(env: Cli['env']): string {
  return join(env.GEMINI_CLI_HOME ?? env.HOME, '.gemini', LOGIN_FILE);
}

function hasKey(env: Cli['env']): boolean {
  return 'GEMINI_API_KEY' in env || 'GOOGLE_CLOUD_ACCESS_TOKEN' in env;
}

export async function hasCredentials({ env }: Cli): Promise<boolean> {
  return hasKey(env) || existsSync(storedLogin(env));
}

/** With a project, even a personal account may hold a licence, and only Google can say whether it does. */
export async function loginProblem({ env }: Cli): Promise<string | null> {
  if (hasKey(env) || PROJECT_VARIABLES.some((name) => name in env)) return null;
  const login = parseJson(await readIfPresent(storedLogin(env)), loginSchema);
  return login && isOrganisations(login) ? null : PERSONAL_GOOGLE_LOGIN;
}

/** A federated login has a type, and the ID token of a Workspace account names its hosted domain, `hd`. */
function isOrganisations({ type, id_token }: z.infer<typeof loginSchema>): boolean {
  const claims = Buffer.from(id_token.split('.')[1] ?? '', 'base64url').toString();
  return (
    /^(?:external|service)_account/.test(type) ||
    parseJson(claims, z.object({ hd: z.string() })) !== undefined
  );
}
