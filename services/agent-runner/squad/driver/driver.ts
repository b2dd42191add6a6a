/** The interface between a turn, which talks to the coordinator, and a driver, which talks to a model. */
import type { StepNews, ToolOutcome, Usage } from '#contracts';
import type { ContextWindow } from '../../models/server.ts';
import type { Stop } from './stop.ts';

export interface Tool {
  name: string;
  description: string;
  /** The JSON Schema of the tool's input, which is an object. */
  inputSchema: Record<string, unknown>;
  /**
   * `callId` must be unique for this agent. A second call with the same id, even in a later turn, returns the recorded
   * outcome and has no second effect. Invalid input gives an error outcome and does not reject.
   */
  call(callId: string, input: unknown): Promise<ToolOutcome>;
}

/** An agent's conversation with its model, stored as it grows. */
export interface Conversation {
  sessionId: string;
  /** What was stored before this turn. Empty for a fresh conversation. */
  entries: readonly unknown[];
  /** Resolves once the entries are stored. Concurrent appends are stored in the order in which they were made. */
  append(entries: readonly unknown[]): Promise<void>;
}

/** One model call that the coordinator has allowed. It holds a permit until `end` is called. */
export interface Step {
  /** The text to add to the conversation before the call, or ''. */
  news: string;
  /**
   * `usage` is null if the call was not billed, and `unknown` if it may have been, which the mission reports as a
   * call of unknown cost. `said` is the text of the reply.
   */
  end(usage: Usage | null | 'unknown', said?: string): Promise<void>;
}

/**
 * One turn of a squad's agent. Its methods and tools retry while the coordinator is unavailable. When the lease has
 * ended, they abort `signal` and reject.
 */
export interface AgentTurn {
  /** Aborts when the lease has ended or the runner's drain time is over. The driver must then stop at once. */
  signal: AbortSignal;
  systemPrompt: string;
  tools: readonly Tool[];
  /** Waits until the next model call may be made. Null means that the turn must end here, as `interrupted`. */
  beginStep(news: StepNews): Promise<Step | null>;
  /** The outcome that an earlier turn recorded for a tool call. Needed when the tool's MCP server is down now. */
  recordedOutcome(callId: string): Promise<ToolOutcome | null>;
  /** Renews the lease now, without waiting for the renewal timer. */
  heartbeat(): Promise<void>;
}

export interface RunResult {
  stop: Stop;
  /** Whether the model gave a usable reply. If it did not, another fresh conversation would fail in the same way. */
  hasAdvanced: boolean;
}

/** Runs a role's model, through the Claude Agent SDK or through an HTTP API. */
export interface Driver {
  kind: 'sdk' | 'api';
  model: string;
  /** Names the format of the driver's transcripts. A transcript in another format is not resumed. */
  format: string;
  hasPrice: boolean;
  /** The driver's credential is a Claude subscription token, which only the operator's missions may use. */
  usesSubscription?: boolean;
  /** The size of the model's context window, if it is known. */
  contextWindow(): Promise<ContextWindow | undefined>;
  /** Why the driver cannot run now and how to fix that, or null. Makes no model call. */
  diagnose(): Promise<string | null>;
  /** A failure of the model or its provider is returned as a result. A rejection counts as a crash. */
  run(turn: AgentTurn, conversation: Conversation): Promise<RunResult>;
}
