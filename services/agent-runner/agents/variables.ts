import { isSecretName } from './secrets.ts';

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
