import { endpointOf } from './endpoint.ts';
import { PROVIDER_DEFAULTS, type ProviderName } from './settings.ts';

export interface Key {
  /** The environment variable that should hold the key, or null when the endpoint needs no key. */
  variable: string | null;
  value: string;
}

export function keyOf(provider: ProviderName, named: string | undefined, hostEnv: NodeJS.ProcessEnv): Key {
  const candidates = named ? [named] : PROVIDER_DEFAULTS[provider].keyVariables;
  const read = (name: string): string => hostEnv[name]?.trim() ?? '';
  const variable = candidates.find(read) ?? candidates[0] ?? null;
  return { variable, value: variable ? read(variable) : '' };
}

/** Whether the provider's default key would go to a third party: a host that is neither the provider's nor local. */
export function wouldLeakDefaultKey(provider: ProviderName, baseUrl: string | undefined): boolean {
  const { baseUrl: usual, keyVariables } = PROVIDER_DEFAULTS[provider];
  if (keyVariables.length === 0 || !usual || !baseUrl || !URL.canParse(baseUrl)) return false;
  return (
    new URL(baseUrl).origin !== new URL(usual).origin && endpointOf(provider, baseUrl).localServer === null
  );
}

export function keyProblem({ variable, value }: Key): string | null {
  if (variable === null) return null;
  if (value === '')
    return `${variable} is not set. Set it where the runner starts, or name another variable in "api_key_env".`;
  return /^[!-~]+$/.test(value)
    ? null
    : `${variable} holds spaces or characters that no key has. Copy it again.`;
}

export function keyRemedy({ variable }: Key): string {
  return variable
    ? `Check the key in ${variable}.`
    : 'Name the variable that holds its key in "api_key_env".';
}

/**
 * Whether the text looks like an environment variable's name, and not like an API key pasted in its place. The public
 * roster names missing variables, so it would show such a key.
 */
export function isVariableName(text: string): boolean {
  const hasDigit = /\d/.test(text);
  const hasMixedCase = /[a-z]/.test(text) && /[A-Z]/.test(text);
  const looksRandom =
    /[A-Za-z\d]{32}/.test(text) ||
    (/[A-Za-z\d]{20}/.test(text) && (hasDigit || hasMixedCase)) ||
    (text.length >= 20 && hasDigit && hasMixedCase);
  return /^[A-Za-z_]\w{0,63}$/.test(text) && !looksRandom;
}
