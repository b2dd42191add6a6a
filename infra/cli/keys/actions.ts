import { z } from 'zod';
import {
  type ApiClient,
  type Key,
  type KeyRequest,
  keyCreatedSchema,
  keyIdSchema,
  keySchema,
} from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { tableText } from '../terminal/table.ts';
import { dollars, inert, jsonText } from '../terminal/text.ts';

/** Only the secret goes to stdout, so that a script can take it. */
export async function create(api: ApiClient, request: Partial<KeyRequest>, json = false): Promise<void> {
  const created = await api.post('/api/keys', request, keyCreatedSchema);
  if (!json) {
    console.error(`${keysText([created])}\n\nCopy the key now. It is stored hashed, and not shown again.`);
  }
  console.log(json ? jsonText(created) : created.key);
  if (created.budget_usd === 0 && (created.paid_agents || created.scopes.includes('missions'))) {
    console.error('With no --budget-usd, it can start no mission and play no paid agent.');
  }
  const session = await api.get('/api/session', z.object({ token_required: z.boolean() })).catch(() => null);
  if (session?.token_required === false) {
    console.error('This stack has no AGORA_TOKEN, so a caller that leaves the key out is the operator.');
  }
}

export async function list(api: ApiClient, json = false): Promise<void> {
  const keys = await api.get('/api/keys', keySchema.array());
  if (json) console.log(jsonText(keys));
  else console.log(keys.length > 0 ? keysText(keys) : 'There are no keys. `agora key create` makes one.');
}

export async function revoke(api: ApiClient, idOrName: string, json = false): Promise<void> {
  const id = keyIdSchema.safeParse(idOrName).data ?? (await idNamed(api, idOrName));
  const key = await api.delete(`/api/keys/${id}`, keySchema);
  console.log(json ? jsonText(key) : `Revoked ${key.id} (${inert(key.name)}).`);
}

async function idNamed(api: ApiClient, name: string): Promise<string> {
  const keys = await api.get('/api/keys', keySchema.array());
  const ids = keys.filter((key) => key.name === name && !key.revoked_at).map(({ id }) => id);
  if (ids.length > 1) throw new UsageError(`Several keys have that name. Give one's id: ${ids.join(', ')}.`);
  // The error does not quote the argument, because the user may have typed the secret key by mistake.
  if (!ids[0]) throw new UsageError('No key in use has that id or name. `agora key list` shows them.');
  return ids[0];
}

function keysText(keys: readonly Key[]): string {
  return tableText(keys, {
    ID: (key) => key.id,
    NAME: (key) => key.name,
    SCOPES: (key) => key.scopes.join(','),
    RATE: (key) => `${key.rate_per_minute}/min`,
    'PAID AGENTS': (key) => (key.paid_agents ? 'yes' : 'no'),
    BUDGET: (key) => dollars(key.budget_usd),
    SPENT: (key) => dollars(key.spent_usd),
    'SET ASIDE': (key) => dollars(key.set_aside_usd),
    STATUS: (key) => (key.revoked_at ? 'revoked' : key.self_registered ? 'self-registered' : 'in use'),
  });
}
