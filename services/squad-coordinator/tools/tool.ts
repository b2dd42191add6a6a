import { type Result, type SquadToolInput, type SquadToolName, TOOL_PAGE_CHARS } from '#contracts';
import type { AgentRecord } from '../rules/records.ts';
import type { Transaction } from '../store/missions.ts';

/** What a tool did. */
export interface Done {
  /** For the model: text as it is, anything else as JSON. */
  answer: unknown;
  /** For people, and for the agent's checkpoints. */
  summary: string;
  /** It is recorded, and never brought about twice. A tool that only reads is simply run again. */
  hasEffect?: boolean;
  endsTurn?: boolean;
  /** It failed, though what it changed is kept. */
  isError?: boolean;
}

/** Tools that run inside the mission's transaction. A refusal undoes whatever they changed. */
export type Actions<Names extends SquadToolName> = {
  [Name in Names]: (
    tx: Transaction,
    agent: AgentRecord,
    input: SquadToolInput<Name>,
  ) => Result<Done> | Promise<Result<Done>>;
};

/** One page of a long text, and where the next begins. */
export function pageOf(text: string, offset = 0): { text: string; nextOffset?: number; totalChars?: number } {
  const end = offset + TOOL_PAGE_CHARS;
  if (end >= text.length) return { text: text.slice(offset) };
  const nextOffset = /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end;
  return { text: text.slice(offset, nextOffset), nextOffset, totalChars: text.length };
}

/** As many of the first items as fit one answer. */
export function fitting<Item>(items: readonly Item[]): Item[] {
  let chars = 0;
  return items.filter((item, place) => {
    chars += JSON.stringify(item).length;
    return place === 0 || chars <= TOOL_PAGE_CHARS;
  });
}
