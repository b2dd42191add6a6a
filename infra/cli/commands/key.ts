import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import {
  type ApiClient,
  DEFAULT_RATE_PER_MINUTE,
  type Key,
  type KeyRequest,
  keyCreatedSchema,
  keyIdSchema,
  keyRequestSchema,
  keySchema,
  type Scope,
} from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { tableText } from '../terminal/table.ts';
import { dollars, inert, jsonText } from '../terminal/text.ts';

interface CreateOptions extends CommonOptions {
  scopes?: Scope[];
  budgetUsd?: number;
  rate?: number;
  paidAgents?: boolean;
}

export function registerKey(program: Command): void {
  const key = program.command('key').description('give outside agents keys to chat, play and start missions');
  const subcommand = (name: string, description: string, isDefault = false): Command =>
    withCommonOptions(key.command(name, { isDefault }).description(description));
  const { scopes, budget_usd, rate_per_minute } = keyRequestSchema.shape;

  subcommand('create [name]', 'make one, and show it this once')
    .addOption(
      checked('--scopes <list>', 'any of chat, play, missions (default: chat,play)', scopes, (text) =>
        text.split(',').map((scope) => scope.trim()),
      ),
    )
    .addOption(checked('--budget-usd <dollars>', 'what it may spend in all (default: 0)', budget_usd))
    .addOption(
      checked('--rate <count>', `requests a minute (default: ${DEFAULT_RATE_PER_MINUTE})`, rate_per_minute),
    )
    .option('--paid-agents', 'let it play agents that cost money, within its budget')
    .action(create);
  subcommand('list', 'list them, with what they have spent (the default)', true).action(list);
  subcommand('revoke <id>', 'end one, by its id or name, and cancel its missions and matches').action(revoke);
}

/** Creates an API key. Without `--json`, only the secret goes to stdout, so that a script can capture it. */
async function create(name: string | undefined, options: CreateOptions): Promise<void> {
  const { scopes, budgetUsd, rate, paidAgents, json } = options;
  const api = await connect(options);
  const request = { name, scopes, budget_usd: budgetUsd, rate_per_minute: rate, paid_agents: paidAgents };
  const created = await api.post('/api/keys', request satisfies Partial<KeyRequest>, keyCreatedSchema);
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

async function list(options: CommonOptions): Promise<void> {
  const api = await connect(options);
  const keys = await api.get('/api/keys', keySchema.array());
  if (options.json) console.log(jsonText(keys));
  else console.log(keys.length > 0 ? keysText(keys) : 'There are no keys. `agora key create` makes one.');
}

async function revoke(idOrName: string, options: CommonOptions): Promise<void> {
  const api = await connect(options);
  const id = keyIdSchema.safeParse(idOrName).data ?? (await idNamed(api, idOrName));
  const key = await api.delete(`/api/keys/${id}`, keySchema);
  console.log(options.json ? jsonText(key) : `Revoked ${key.id} (${inert(key.name)}).`);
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

function checked(
  flags: string,
  help: string,
  schema: z.ZodType,
  read: (text: string) => unknown = (text) => Number(text.replace(/^\$/, '')),
): Option {
  return new Option(flags, help).argParser((text) => {
    const { data, error } = schema.safeParse(read(text));
    if (error) throw new InvalidArgumentError(`(${error.issues[0]?.message})`);
    return data;
  });
}
