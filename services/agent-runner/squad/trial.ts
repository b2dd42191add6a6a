/** A role's real driver, prompt and tool schemas, taken through one tool call and its result with no mission. */
import { randomUUID } from 'node:crypto';
import { promptTokensOf, type Role, type ToolOutcome, type TurnEnd, type Usage } from '#contracts';
import { messageOf } from '#kit';
import { squadToolDefinitions } from './coordinator/squad-tools.ts';
import type { AgentTurn, Conversation, Tool } from './driver/driver.ts';
import type { Restart } from './driver/stop.ts';
import { whyOversized } from './roles/context-limit.ts';
import { type FilledRole, offerOfRole } from './roles/filled-role.ts';

const MAX_CALLS = 4;
const REQUEST = 'This is a test of your tools, and there is no mission. Call listTasks now.';
/** Like a mission's mail, it follows the tool's result as a user's message, which some servers refuse. */
const FOLLOW_UP = 'The test is over. Reply with one word.';
const NO_TOOL_CALL =
  'It was asked to call a tool, and answered in words. Choose a model that supports tools, and check that its server has tool calls turned on.';

export interface RoleTrial {
  role: Role;
  model: string;
  /** The tool that it called. */
  tool: string | null;
  /** What went wrong, with the remedy; null when it called a tool and took the result. */
  problem: string | null;
  calls: Usage[];
}

export async function tryRole(role: FilledRole): Promise<RoleTrial> {
  const trial = { role: role.role, model: role.driver.model };
  const { problem } = await offerOfRole(role);
  if (problem !== null) return { ...trial, tool: null, problem, calls: [] };
  const turn = new TrialTurn(role);
  const end = await role.driver
    .run(turn)
    .catch((error: unknown): TurnEnd => ({ kind: 'crashed', reason: messageOf(error) }));
  const found = await problemAfter(end, turn, role);
  return { ...trial, tool: turn.calledTool, problem: found && role.redact(found), calls: turn.calls };
}

async function problemAfter(end: TurnEnd, turn: TrialTurn, role: FilledRole): Promise<string | null> {
  if ('reason' in end) return end.reason;
  const limit = await role.contextLimit();
  const opening = turn.calls[0] ? promptTokensOf(turn.calls[0]) : 0;
  if (opening > limit.tokens) return whyOversized(role.role, opening, limit);
  if (turn.calledTool === null) return NO_TOOL_CALL;
  return turn.hasTakenResult ? null : "It called a tool, but gave no usable answer to the tool's result.";
}

/** A turn that keeps nothing, and whose tools do nothing. */
class TrialTurn implements AgentTurn {
  readonly signal = new AbortController().signal;
  readonly systemPrompt: string;
  readonly tools: readonly Tool[];
  readonly calls: Usage[] = [];
  calledTool: string | null = null;
  hasTakenResult = false;
  #callCount = 0;

  constructor({ role, systemPrompt }: FilledRole) {
    this.systemPrompt = systemPrompt;
    const agent =
      role === 'director' ? { type: role } : { type: 'specialist' as const, specialization: role };
    this.tools = squadToolDefinitions(agent).map((tool) => ({
      ...tool,
      call: async (): Promise<ToolOutcome> => {
        this.calledTool ??= tool.name;
        return { text: 'The test call arrived.', isError: false, endsTurn: false };
      },
    }));
  }

  async openConversation(): Promise<Conversation> {
    return { sessionId: randomUUID(), entries: [], append: async () => {} };
  }

  /** A mission would start afresh after every tool call, and get nowhere. */
  async restartConversation(_format: string, { refusal }: Restart): Promise<Conversation> {
    throw new Error(refusal);
  }

  async openingMessage(): Promise<string> {
    return REQUEST;
  }

  async notices(): Promise<string> {
    return this.calledTool ? FOLLOW_UP : '';
  }

  async beginCall(): Promise<string | null> {
    return this.hasTakenResult || this.#callCount++ >= MAX_CALLS ? null : randomUUID();
  }

  async beginStep(opening: Conversation | null): ReturnType<AgentTurn['beginStep']> {
    const callId = await this.beginCall();
    return callId === null ? null : { callId, news: opening ? REQUEST : await this.notices() };
  }

  async endCall(_callId: string, usage: Usage | null): Promise<void> {
    if (usage) this.calls.push(usage);
    if (usage && !usage.isAside && this.calledTool) this.hasTakenResult = true;
  }

  async recordedOutcome(): Promise<null> {
    return null;
  }

  async heartbeat(): Promise<void> {}

  async checkpointIfDue(): Promise<void> {}
}
