import type { Role, RoleOffer } from '#contracts';
import { messageOf } from '#kit';
import type { CallLimit } from '../../moves/agent.ts';
import type { Driver } from '../driver/driver.ts';
import type { LocalToolsSetup, McpServer } from '../tools/index.ts';
import type { ContextLimit } from './context-limit.ts';

/** A role, with the driver, prompt and tools that the agents file gives it. */
export interface FilledRole extends LocalToolsSetup {
  role: Role;
  driver: Driver;
  /** The agent or the model that the agents file names for this role, if any. */
  filledBy: string | null;
  limit: CallLimit | null;
  systemPrompt: string;
  /** The role's limit on conversation size. Read each turn, as a restarted local server may have another context. */
  contextLimit(): Promise<ContextLimit>;
  /** Those of the role's MCP servers that the operator allows in an outside caller's mission. */
  mcpForOutside: Record<string, McpServer>;
  /** The environment variables that the role refers to but that are not set. */
  missing: string[];
}

export async function offerOfRole({ role, driver, missing: [missing] }: FilledRole): Promise<RoleOffer> {
  const problem = missing
    ? `The role refers to ${missing}, which is not set. Set it where the runner starts.`
    : await driver.diagnose().catch((error: unknown) => `It could not be checked: ${messageOf(error)}`);
  const { kind, model, hasPrice, usesSubscription } = driver;
  return { role, engine: kind, model, hasPrice, usesSubscription, problem };
}
