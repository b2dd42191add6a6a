import { z } from 'zod';
import { commaListSchema, flagSchema, serviceConfigSchema, wholeNumber } from '#kit';
import { isLoopback } from './access/origins.ts';

const PUBLIC_URL_RULE = 'must be an http or https address with no path, such as https://agora.example';
const TRUST_PROXY_RULE = 'must be true, false, or a list of addresses and ranges such as 10.0.0.0/8';

const rangeNameSchema = z.enum(['loopback', 'linklocal', 'uniquelocal']);
const proxySchema = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), rangeNameSchema]);

export const gatewayConfigSchema = serviceConfigSchema
  .extend({
    AGORA_PORT: wholeNumber(1, 65_535).default(8080).describe('The one public port.'),
    AGORA_HOST: z
      .string()
      .default('127.0.0.1')
      .describe('The address to listen on. One beyond loopback needs `AGORA_TOKEN`.'),
    AGORA_TOKEN: z
      .string()
      .optional()
      .describe("The operator's secret. Without it, every caller is the operator."),
    AGORA_PUBLIC_URL: z
      .url({ protocol: /^https?$/, error: PUBLIC_URL_RULE })
      .transform((url) => new URL(url))
      .refine((url) => url.pathname === '/', PUBLIC_URL_RULE)
      .optional()
      .describe('The address that outsiders use, with no path. It needs `AGORA_TOKEN`.'),
    AGORA_TRUST_PROXY: z
      .union([flagSchema, commaListSchema.pipe(z.array(proxySchema))], TRUST_PROXY_RULE)
      .default(false)
      .describe(
        'The proxies whose `X-Forwarded-*` headers count, as addresses or ranges, or `true` for any.',
      ),
    AGORA_RECEIVE_MS: wholeNumber(100, 3_600_000)
      .default(30_000)
      .describe('The time to send a whole request.'),
    AGORA_MAX_CONNECTIONS: wholeNumber(10, 1_000_000).default(20_000).describe('Connections to one gateway.'),
    AGORA_MAX_OPEN_PER_CLIENT: wholeNumber(1, 1_000_000)
      .default(1000)
      .describe("A client's open requests, streams and sockets."),
    AGORA_CLIENT_RATE: wholeNumber(1, 1_000_000).default(1200).describe("A client's requests a minute."),
    AGORA_OPEN_REGISTRATION: flagSchema
      .default(false)
      .describe('Lets strangers get a key by themselves although there is a token.'),
    AGORA_PUBLISHED_ON_LOOPBACK: flagSchema
      .default(false)
      .describe('Set by compose: the port is open inside the container, but published only on loopback.'),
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
