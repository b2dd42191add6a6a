const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASS|CREDENTIALS?)($|_)/i;
/** Shorter secrets are not redacted, because they would match ordinary text by chance. */
const MIN_SECRET_LENGTH = 8;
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
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((clean, secret) => clean.replaceAll(secret, '[secret]'), text);
}
