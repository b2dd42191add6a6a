import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { OWNER_ONLY_FOLDER, readJsonFile, writeJsonFile } from '../files.ts';
import { pickPort } from '../ports.ts';

const PASSWORD_BYTES = 24;

const accessSchema = z.object({ port: z.int(), passwords: z.record(z.string(), z.string()) });

export interface Access<Login extends string> {
  port: number;
  passwords: Record<Login, string>;
}

export const accessFile = (folder: string): string => join(folder, 'access.json');

export function readAccess(folder: string): Access<string> | null {
  return readJsonFile(accessFile(folder), accessSchema);
}

/** Reads or creates a server's port and passwords. The port changes only if another program has taken it. */
export async function loadOrCreateAccess<Login extends string>(
  folder: string,
  logins: readonly Login[],
  reservedPort: number,
): Promise<Access<Login>> {
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const before = readAccess(folder);
  const passwords = Object.fromEntries(
    logins.map((login) => [login, before?.passwords[login] ?? newPassword()]),
  );
  const port = await pickPort({ preferred: before?.port, reserved: reservedPort });
  writeJsonFile(accessFile(folder), { port, passwords });
  return { port, passwords: passwords as Record<Login, string> };
}

/** A random password. It starts with a letter, because NATS's configuration reads a leading digit as a number. */
export function newPassword(): string {
  return `p${randomBytes(PASSWORD_BYTES).toString('hex')}`;
}
