import { escapeRegExp } from 'es-toolkit';

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASS|CREDENTIALS?)($|_)/i;
/** A secret this long or longer is redacted wherever it occurs, as ordinary text will not hold it by chance. */
const LONG_SECRET_LENGTH = 8;
/** Values that are never redacted, such as the 1 of `USE_KEY=1`, because that would garble moves and files. */
const SWITCH_VALUE = /^(.{0,3}|true|false|none|null)$/i;
const ORDINARY_WORD = /^([a-z]+|[A-Z]+|[\d.]+)$/;
/** What comes before a secret in `API_KEY=…`, `"password": "…"`, `Bearer …` and a URL. */
const LABEL = String.raw`(?:(?:key|token|secret|pass|password|credentials?)["']? ?[:=] ?["']?|Bearer |://[^/:@\s]*:)`;
const URL_PASSWORD = /:\/\/[^/:@\s]*:([^/@\s]+)@/;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The keys, tokens and passwords among these variables. */
export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) ? value : (URL_PASSWORD.exec(value)?.[1] ?? []),
  );
}

export function redactor(secrets: readonly string[]): (text: string) => string {
  const longestFirst = secrets
    .filter((secret) => !SWITCH_VALUE.test(secret))
    .sort((a, b) => b.length - a.length)
    .map(patternOf);
  return (text) => longestFirst.reduce<string>((clean, secret) => clean.replaceAll(secret, '[secret]'), text);
}

/** What to redact for a secret. A short one matches only as a whole word, and after a LABEL if it is ordinary. */
function patternOf(secret: string): string | RegExp {
  if (secret.length >= LONG_SECRET_LENGTH) return secret;
  const word = escapeRegExp(secret);
  return ORDINARY_WORD.test(secret)
    ? new RegExp(`${word}\\b(?<=${LABEL}${word})`, 'gi')
    : new RegExp(`(?<![A-Za-z0-9])${word}(?![A-Za-z0-9])`, 'g');
}
