/** Tests a role without a mission: its real driver, prompt and tool schemas go through one tool call and its result. */
import { randomUUID } from 'node:crypto';
import { promptTokensOf, type Role, type StepNews, type ToolOutcome, type Usage } from '#contracts';
import { messageOf } from '#kit';
import { squadToolDefinitions } from './coordinator/squad-tools.ts';
import type { AgentTurn, Step, Tool } from './driver/driver.ts';
import type { Stop } from './driver/stop.ts';
import { whyOversized } from './roles/context-limit.ts';
import { type FilledRole, offerOfRole } from './roles/filled-role.ts';

const MAX_CALLS = 4;
const REQUEST = 'This is a test of your tools, and there is no mission. Call listTasks now.';
/** Sent as a user message right after the tool's result, as mail is in a mission. This finds servers that reject that order. */
const FOLLOW_UP = 'The test is over. Reply with one word.';
const NO_TOOL_CALL =
  'It was asked to call a tool, and answered in words. Choose a model that supports tools, and check that its server has tool calls turned on.';

export interface RoleTrial {
  role: Role;
  model: string;
  /** The tool that the model called. */
  tool: string | null;
  /** What went wrong and how to fix it. Null when the model called a tool and answered the result. */
  problem: string | null;
  calls: Usage[];
}

export async function tryRole(role: FilledRole): Promise<RoleTrial> {
  const trial = { role: role.role, model: role.driver.model };
  const { problem } = await offerOfRole(role);
  if (problem !== null) return { ...trial, tool: null, problem, calls: [] };
  const turn = new TrialTurn(role);
  const conversation = { sessionId: randomUUID(), entries: [], append: async () => {} };
  const end = await role.driver.run(turn, conversation).then(
    ({ stop }) => stop,
    (error: unknown): Stop => ({ kind: 'crashed', reason: messageOf(error) }),
  );
  const found = await problemAfter(end, turn, role);
  return { ...trial, tool: turn.calledTool, problem: found && role.redact(found), calls: turn.calls };
}

async function problemAfter(end: Stop, turn: TrialTurn, role: FilledRole): Promise<string | null> {
  // Report a restart as a problem: in a mission, this role would keep restarting its conversation and get nowhere.
  if (end.kind === 'restart') return end.refusal;
  if ('reason' in end) return end.reason;
  const limit = await role.contextLimit();
  const opening = turn.calls[0] ? promptTokensOf(turn.calls[0]) : 0;
  if (opening > limit.tokens) return whyOversized(role.role, opening, limit);
  if (turn.calledTool === null) return NO_TOOL_CALL;
  return turn.hasTakenResult ? null : "It called a tool, but gave no usable answer to the tool's result.";
}

/** A stand-in turn for testing a role: it stores nothing, and its tools only note that they were called. */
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

  async beginStep(news: StepNews): Promise<Step | null> {
    if (this.hasTakenResult || this.#callCount++ >= MAX_CALLS) return null;
    return {
      news: { context: REQUEST, mail: this.calledTool ? FOLLOW_UP : '', none: '' }[news],
      end: async (usage): Promise<void> => {
        if (!usage || usage === 'unknown') return;
        this.calls.push(usage);
        if (!usage.isAside && this.calledTool) this.hasTakenResult = true;
      },
    };
  }

  async recordedOutcome(): Promise<null> {
    return null;
  }

  async heartbeat(): Promise<void> {}
}
