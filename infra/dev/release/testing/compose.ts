import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { inject } from 'vitest';
import { z } from 'zod';

const buildSchema = z.object({ context: z.string(), dockerfile: z.string(), target: z.string() });
export type ComposeBuild = z.infer<typeof buildSchema>;

const serviceSchema = z.looseObject({
  image: z.string().optional(),
  build: buildSchema.optional(),
  user: z.string().optional(),
  entrypoint: z.null(),
  command: z.array(z.string()).nullable(),
  environment: z.record(z.string(), z.string()).default({}),
  healthcheck: z.object({ test: z.tuple([z.literal('CMD')], z.string()) }).optional(),
  depends_on: z.record(z.string(), z.object({ condition: z.string() })).default({}),
  networks: z.record(z.string(), z.null()),
  ports: z.array(z.object({ host_ip: z.string(), published: z.string(), target: z.int() })).default([]),
  volumes: z
    .array(z.looseObject({ type: z.enum(['bind', 'volume']), source: z.string(), target: z.string() }))
    .default([]),
});
export type ComposeService = z.infer<typeof serviceSchema>;

export type Compose = Record<string, ComposeService>;

/** The services as Compose itself resolves them, given this .env or none. Throws on a fault or a warning. */
export async function readCompose(
  checkout: string,
  dotEnv?: Record<string, string>,
  flags: string[] = [],
): Promise<Compose> {
  if (dotEnv) {
    const lines = Object.entries(dotEnv).map(([name, value]) => `${name}=${value}\n`);
    await writeFile(join(checkout, '.env'), lines.join(''));
  }
  const compose = join(inject('toolsBin'), 'docker-compose');
  const { stdout, stderr } = await execa({ cwd: checkout, extendEnv: false, env: { HOME: checkout } })`
    ${compose} ${flags} config --format json`;
  if (stderr) throw new Error(stderr);
  return z.object({ services: z.record(z.string(), serviceSchema) }).parse(JSON.parse(stdout)).services;
}
