import { isSecretName } from '../process/secrets.ts';

const REFERENCE = /\$\{(\w+)\}/g;

export interface Variables {
  values: Record<string, string>;
  /** Those that may go into a `config_id`, in the order of their names. */
  settings: [name: string, value: string][];
  secrets: string[];
  /** Referred to, but not set. */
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

/** As `resolveVariables`. A header's name does not tell whether it holds a key, and a server may quote a key without its scheme. */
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
