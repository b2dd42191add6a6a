import { type Result, type SquadToolInput, type SquadToolName, TOOL_PAGE_CHARS } from '#contracts';
import type { AgentRecord } from '../rules/records.ts';
import type { DbSession } from '../store/files.ts';
import type { Transaction } from '../store/missions.ts';

/** The most characters of list items in one tool answer. The rest of the page is left for the answer's other fields. */
const MAX_LIST_CHARS = TOOL_PAGE_CHARS - 1000;

/** What a tool did. */
export interface ToolResult {
  /** The result that the model is shown: a string as it is, anything else as JSON. */
  answer: unknown;
  /** One line for the activity feed and, if the call has an effect, for automatic checkpoints. '' for none. */
  summary: string;
  /** Whether the call's outcome is recorded, so it never runs twice. A call that only reads is simply run again. */
  hasEffect?: boolean;
  endsTurn?: boolean;
  /** Whether the call failed. Unlike a refusal, such a failure keeps what the call changed. */
  isError?: boolean;
}

/** Tools that run inside the mission's transaction. A refusal undoes whatever they changed. */
export type Actions<Names extends SquadToolName> = {
  [Name in Names]: (
    tx: Transaction,
    agent: AgentRecord,
    input: SquadToolInput<Name>,
  ) => Result<ToolResult> | Promise<Result<ToolResult>>;
};

/** The part of a call that runs inside the mission's transaction. */
export type PreparedCall = (
  tx: Transaction,
  agent: AgentRecord,
) => Result<ToolResult> | Promise<Result<ToolResult>>;

/** Tools that do their slow reading before the mission's transaction begins. */
export type Lookups<Names extends SquadToolName> = {
  [Name in Names]: (
    access: DbSession,
    missionId: string,
    input: SquadToolInput<Name>,
  ) => Promise<PreparedCall>;
};

/** One page of a long text, and where the next begins. */
export function pageOf(text: string, offset = 0): { text: string; nextOffset?: number; totalChars?: number } {
  const end = offset + TOOL_PAGE_CHARS;
  if (end >= text.length) return { text: text.slice(offset) };
  const nextOffset = /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end;
  return { text: text.slice(offset, nextOffset), nextOffset, totalChars: text.length };
}

/** As many items from `offset` on as fit one answer, and where the next page begins. */
export function listPage<Item>(items: readonly Item[], offset = 0): { items: Item[]; nextOffset?: number } {
  let chars = 0;
  const page = items.slice(offset).filter((item, place) => {
    chars += JSON.stringify(item).length + 1;
    return place === 0 || chars <= MAX_LIST_CHARS;
  });
  return { items: page, nextOffset: offsetAfter(offset, page.length, items.length) };
}

export function offsetAfter(offset: number, shown: number, count: number): number | undefined {
  return offset + shown < count ? offset + shown : undefined;
}
