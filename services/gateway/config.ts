import { z } from 'zod';
import { commaListSchema, flagSchema, serviceConfigSchema, wholeNumber } from '#kit';
import { isLoopback } from './access/origins.ts';

const PUBLIC_URL_RULE = 'must be an http or https address with no path, such as https://agora.example';

export const gatewayConfigSchema = serviceConfigSchema
  .extend({
    AGORA_PORT: wholeNumber(1, 65_535).default(8080),
    AGORA_HOST: z.string().default('127.0.0.1'),
    AGORA_TOKEN: z.string().optional(),
    AGORA_PUBLIC_URL: z
      .url({ protocol: /^https?$/, error: PUBLIC_URL_RULE })
      .transform((url) => new URL(url))
      .refine((url) => url.pathname === '/', PUBLIC_URL_RULE)
      .optional(),
    AGORA_TRUST_PROXY: z
      .union(
        [
          flagSchema,
          commaListSchema.pipe(
            z.array(
              z.union([
                z.ipv4(),
                z.ipv6(),
                z.cidrv4(),
                z.cidrv6(),
                z.enum(['loopback', 'linklocal', 'uniquelocal']),
              ]),
            ),
          ),
        ],
        'must be true, false, or a list of addresses and ranges such as 10.0.0.0/8',
      )
      .default(false),
    AGORA_RECEIVE_MS: wholeNumber(100, 3_600_000).default(30_000),
    AGORA_MAX_CONNECTIONS: wholeNumber(10, 1_000_000).default(20_000),
    AGORA_MAX_OPEN_PER_CLIENT: wholeNumber(1, 1_000_000).default(1000),
    /** Requests a minute. */
    AGORA_CLIENT_RATE: wholeNumber(1, 1_000_000).default(1200),
    /** Whether strangers may get a key by themselves although there is a token. */
    AGORA_OPEN_REGISTRATION: flagSchema.default(false),
    /** Compose's word that the port, though open inside the container, is published to loopback alone. */
    AGORA_PUBLISHED_ON_LOOPBACK: flagSchema.default(false),
  })
  .superRefine((config, context) => {
    if (config.AGORA_TOKEN) return;
    const needsToken = (name: string, what: string): void =>
      context.addIssue({
        code: 'custom',
        path: [name],
        message: `${what} would let anyone spend your money. Set AGORA_TOKEN to a long random secret.`,
      });
    if (config.AGORA_PUBLIC_URL) needsToken('AGORA_PUBLIC_URL', 'exposing Agora without a token');
    if (!isLoopback(config.AGORA_HOST) && !config.AGORA_PUBLISHED_ON_LOOPBACK) {
      needsToken('AGORA_HOST', 'listening beyond loopback without a token');
    }
  });
export type GatewayConfig = z.infer<typeof gatewayConfigSchema>;
