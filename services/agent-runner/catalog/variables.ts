import { isSecretName } from '../process/secrets.ts';

const REFERENCE = /\$\{(\w+)\}/g;

export interface Variables {
  values: Record<string, string>;
  /** The variables that are not secret, sorted by name. They are hashed into the `config_id`. */
  settings: [name: string, value: string][];
  secrets: string[];
  /** The runner's variables that a `${NAME}` refers to but that are not set. */
  missing: string[];
}

/** Fills each `${NAME}` in an agent's `env` from the runner's own environment. */
export function resolveVariables(written: Record<string, string>, hostEnv: NodeJS.ProcessEnv): Variables {
  const variables: Variables = { values: {}, settings: [], secrets: [], missing: [] };
  for (const [name, template] of Object.entries(written).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const sources = [...template.matchAll(REFERENCE)].map(([, source = '']) => source);
    const value = template.replace(REFERENCE, (_, source: string) => hostEnv[source] ?? '');
    variables.values[name] = value;
    variables.missing.push(...sources.filter((source) => !hostEnv[source]));
    if ([name, ...sources].some(isSecretName)) variables.secrets.push(value);
    else variables.settings.push([name, value]);
  }
  return variables;
}

/**
 * Like `resolveVariables`, for HTTP headers. A header is also secret if its name suggests that or its value uses a
 * `${NAME}`. A scheme such as "Bearer" is left off the secret, because a server's error may quote the key alone.
 */
export function resolveHeaders(written: Record<string, string>, hostEnv: NodeJS.ProcessEnv): Variables {
  const variables = resolveVariables(written, hostEnv);
  const values = Object.entries(variables.values).map(([name, value]) => [name, value.trim()] as const);
  const credentials = values
    .filter(([name, value]) => /auth|key|token|secret|cookie/i.test(name) || value !== written[name])
    .map(([, value]) => value.replace(/^\w+ /, ''));
  return {
    ...variables,
    values: Object.fromEntries(values),
    secrets: [...variables.secrets, ...credentials],
  };
}
