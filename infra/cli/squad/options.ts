import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_LIMITS, type Limits, limitsSchema, specializationSchema } from '#contracts';

export function withLimits(command: Command): Command {
  const limit = (flags: string, name: keyof Limits, what: string): Option =>
    new Option(flags, `pause at ${what} (${DEFAULT_LIMITS[name]} at first)`).argParser((text) => {
      const { data, error } = limitsSchema.shape[name].safeParse(Number(text.replace(/^\$/, '')));
      if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`);
      return data;
    });
  return command
    .addOption(limit('--max-budget-usd <dollars>', 'maxBudgetUsd', 'this cost'))
    .addOption(limit('--max-tokens <count>', 'maxTokens', 'this many tokens'))
    .addOption(limit('--max-agents <count>', 'maxAgents', 'this many agents'))
    .addOption(limit('--max-turns <count>', 'maxTurns', 'this many turns'));
}

export function limitsOf({ maxBudgetUsd, maxTokens, maxAgents, maxTurns }: Partial<Limits>): Partial<Limits> {
  return { maxBudgetUsd, maxTokens, maxAgents, maxTurns };
}

export function specializationOption(flags: string): Option {
  return new Option(flags, 'what it is good at').choices(specializationSchema.options).default('general');
}

export function resumeOption(conflicts: string[]): Option {
  return new Option('--resume <agentId>', 'let a parked agent go on, and follow it').conflicts(conflicts);
}
