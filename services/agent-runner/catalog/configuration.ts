/** Removes secrets from an agent's configuration and limits its size, because events and exports publish it. */
import { snakeCase } from 'es-toolkit';
import type { Configuration } from '#contracts';
import { jsonBytes } from '#kit';
import { configIdOf } from '../moves/agent.ts';
import { isSecretName } from '../process/secrets.ts';

/** The size limit for all of a runner's agent configurations together, which share one NATS message of at most 1 MB. */
const MAX_TOTAL_BYTES = 400 * 1024;
const MAX_BYTES = 24 * 1024;
const PREVIEW_LENGTH = 60;

const URL_PARTS = /(:\/\/)(?:[^\s/]*@)?([^\s?"']*)(?:\?[^\s"']*)?/g;
/** Matches an API key: by a usual prefix such as `sk-`, or because it follows `--api-key`, `TOKEN=` or `Bearer`. */
const WRITTEN_KEY =
  /\b(?:sk-|gsk_|xai-|hf_|ghp_|github_pat_|AIza)[\w-]{16,}|(?<=(?:key|token|secret|password)=|--[\w-]{0,24}(?:key|token|secret|password) |Bearer )[^\s"']+/gi;
/** Matches a word long enough to be a key or a hash. It is redacted only if digits are scattered through it. */
const LONG_WORD = /[A-Za-z\d]{20,}/g;

/** Removes anything that looks like a key, and the credentials and query of any URL, from a text in the agents file. */
export function withoutKeys(text: string): string {
  return text
    .replace(URL_PARTS, '$1$2')
    .replace(WRITTEN_KEY, '[secret]')
    .replace(LONG_WORD, (word) => (/\d\D+\d\D+\d/.test(word) ? '[secret]' : word));
}

export function commandWithoutKeys(command: readonly string[]): string[] {
  const isKeyFlag = (word = ''): boolean =>
    /^--[\w-]+$/.test(word) && isSecretName(word.replaceAll('-', '_'));
  return command.map((word, index) => (isKeyFlag(command[index - 1]) ? '[secret]' : withoutKeys(word)));
}

export function fieldsWithoutKeys(fields: Record<string, unknown>): Record<string, unknown> {
  const cleaned = (name: string, value: unknown): unknown =>
    typeof value !== 'string' ? value : isSecretName(snakeCase(name)) ? '[secret]' : withoutKeys(value);
  return JSON.parse(JSON.stringify(fields, cleaned));
}

export function redacted(configuration: Configuration, redact: (text: string) => string): Configuration {
  return JSON.parse(
    JSON.stringify(configuration, (_, value) => (typeof value === 'string' ? redact(value) : value)),
  );
}

/** Replaces the largest fields with a preview and a hash, until the configuration fits its part of MAX_TOTAL_BYTES. */
export function abridged(configuration: Configuration, agentCount: number): Configuration {
  const maxBytes = Math.min(MAX_BYTES, MAX_TOTAL_BYTES / agentCount);
  const fitted = { ...configuration };
  for (const [name, value] of Object.entries(configuration).sort(
    ([, a], [, b]) => jsonBytes(b) - jsonBytes(a),
  )) {
    if (jsonBytes(fitted) <= maxBytes) break;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    fitted[name] = `${[...text].slice(0, PREVIEW_LENGTH).join('')}… (abridged; hash ${configIdOf(value)})`;
  }
  return fitted;
}
