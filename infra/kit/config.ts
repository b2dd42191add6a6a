import { z } from 'zod';
import { SERVICE_NAMES, serviceNameSchema } from '#contracts';

/** EX_CONFIG of sysexits.h. This exit code tells a supervisor that a restart will not help. */
export const EXIT_BAD_CONFIG = 78;

/** A setting that the operator must change. Only the message is shown, with no stack trace. */
export class ConfigError extends Error {
  override name = 'ConfigError';
}

export function wholeNumber(min: number, max: number): z.ZodCoercedNumber {
  const rule = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number(rule).int(rule).min(min, rule).max(max, rule);
}

export const flagSchema = z.stringbool({ error: 'must be true or false' });

export const commaListSchema = z.string().transform((text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
);

const DATABASE_URL_RULE =
  'must look like postgres://user:password@host:5432/database (`agora up` sets it for you)';
export const databaseUrlSchema = z.string(DATABASE_URL_RULE).regex(/^postgres(ql)?:\/\//, DATABASE_URL_RULE);

/**
 * The days for which events stay on NATS, and finished A2A tasks are kept. At least two, because an Idempotency-Key
 * lasts one day and must expire before its match is purged.
 */
export const retentionDaysSchema = wholeNumber(2, 36_500).default(7);

const NATS_URL_RULE = 'must look like nats://user:password@host:4222 (`agora up` sets it for you)';

/** The environment variables that every service reads. */
export const serviceConfigSchema = z.object({
  NATS_URL: z
    .string(NATS_URL_RULE)
    .pipe(commaListSchema)
    .pipe(z.array(z.url({ protocol: /^(nats|tls)$/, error: NATS_URL_RULE })).min(1, NATS_URL_RULE))
    .describe('The NATS to use, with commas for a cluster. Without it, `agora up` starts one.'),
  AGORA_LOG_LEVEL: z
    .enum(['trace', 'debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe("With `debug`, the command's own errors also show their stack."),
  AGORA_SERVICES: commaListSchema
    .pipe(z.array(serviceNameSchema))
    .default([...SERVICE_NAMES])
    .describe('The services that this stack runs, with commas. `agora up` sets it.'),
  AGORA_STREAM_REPLICAS: wholeNumber(1, 5)
    .optional()
    .describe(
      'Copies of each stream, bucket and consumer, on a cluster. Unset leaves them as they are, or at 1.',
    ),
  AGORA_HEALTH_PORT: wholeNumber(1, 65_535)
    .optional()
    .describe('Where the process serves its own `/healthz`, `/readyz` and `/metrics`. `agora up` sets it.'),
});
export type ServiceConfig = z.infer<typeof serviceConfigSchema>;

/** Parses environment variables. An empty one counts as unset. Errors name the variable, never its value. */
export function parseEnv<Config>(schema: z.ZodType<Config>, env: NodeJS.ProcessEnv): Config {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`);
  throw new ConfigError([...new Set(lines)].join('\n'));
}
