import { type Command, InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { DEFAULT_RATE_PER_MINUTE, type KeyRequest, keyRequestSchema, type Scope } from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { create, list, revoke } from '../keys/actions.ts';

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
    .action(async (name: string | undefined, options: CreateOptions) => {
      const request: Partial<KeyRequest> = {
        name,
        scopes: options.scopes,
        budget_usd: options.budgetUsd,
        rate_per_minute: options.rate,
        paid_agents: options.paidAgents,
      };
      await create(await connect(options), request, options.json);
    });
  subcommand('list', 'list them, with what they have spent (the default)', true).action(
    async (options: CommonOptions) => list(await connect(options), options.json),
  );
  subcommand('revoke <id>', 'end one, by its id or name, and cancel its missions and matches').action(
    async (id: string, options: CommonOptions) => revoke(await connect(options), id, options.json),
  );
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
