/** An anchor pins one player's rating. It is written `minimax=1500`, or `agent@config_id:model=1500` to name a version. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';

export const MAX_ANCHOR_RATING = 10_000;
const MAX_ANCHOR_CHARS = 1000;

const ANCHOR = /^([^@=]+)(?:@([0-9a-f]{1,12})(?::(.*))?)?=([-+]?\d+(?:\.\d+)?)$/s;
const ANCHOR_FORM = `an anchor is one agent and a rating from -${MAX_ANCHOR_RATING} to ${MAX_ANCHOR_RATING}, such as minimax=1500 or gpt@0123456789ab=1500`;

export interface Anchor {
  agent: string;
  /** The start of a `config_id`. */
  config?: string;
  /** Empty for a version that has no model. */
  model?: string;
  rating: number;
}

/** Null if the text is not an anchor. */
export function parseAnchor(text: string): Anchor | null {
  const [, agent = '', config, model, rating] = ANCHOR.exec(text) ?? [];
  const isValid = agentIdSchema.safeParse(agent).success && Math.abs(Number(rating)) <= MAX_ANCHOR_RATING;
  return isValid ? { agent, config, model, rating: Number(rating) } : null;
}

export const anchorSchema = z
  .string(ANCHOR_FORM)
  .max(MAX_ANCHOR_CHARS)
  .refine((text) => parseAnchor(text) !== null, ANCHOR_FORM);

interface Version {
  agent: string;
  aliases: readonly string[];
  config_id: string;
  model: string | null;
}

/** The rows that an anchor could mean. */
export function rowsNamedBy<Row extends Version>(
  anchor: Omit<Anchor, 'rating'>,
  rows: readonly Row[],
): Row[] {
  return rows.filter(
    ({ agent, aliases, config_id, model }) =>
      [agent, ...aliases].includes(anchor.agent) &&
      config_id.startsWith(anchor.config ?? '') &&
      (anchor.model === undefined || anchor.model === (model ?? '')),
  );
}

/** The shortest name by which an anchor means this row and no other. */
export function anchorNameOf({ agent, config_id, model }: Version, rows: readonly Version[]): string {
  if (rowsNamedBy({ agent }, rows).length === 1) return agent;
  const isEnough = rowsNamedBy({ agent, config: config_id }, rows).length === 1;
  return isEnough ? `${agent}@${config_id}` : `${agent}@${config_id}:${model ?? ''}`;
}
