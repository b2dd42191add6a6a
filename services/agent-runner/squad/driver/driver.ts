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
   * Runs the tool. `callId` must be unique for this agent. A second call with the same id, even in a later turn, has no
   * second effect. Invalid input gives an error outcome and does not reject.
   */
  call(callId: string, input: unknown): Promise<ToolOutcome>;
}

/** An agent's conversation with its model, stored as it grows. */
export interface Conversation {
  sessionId: string;
  /** The entries that were stored before this turn, in the driver's format. Empty for a fresh conversation. */
  entries: readonly unknown[];
  /** Resolves once the entries are stored. Concurrent appends are stored in the order in which they were made. */
  append(entries: readonly unknown[]): Promise<void>;
}

/** One model call that the coordinator has allowed. It holds a concurrency permit until `end` is called. */
export interface Step {
  /** The text to add to the conversation before the call, such as the agent's context or notices of new mail, or ''. */
  news: string;
  /**
   * Reports the end of the call. `usage` is null if the call was not billed, and `unknown` if it may have been, which
   * the mission reports as a call of unknown cost. `said` is the text of the reply.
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
  /** The outcome recorded for an earlier tool call, or null. Needed when the tool's MCP server is down now. */
  recordedOutcome(callId: string): Promise<ToolOutcome | null>;
  /** Renews the lease now, without waiting for the renewal timer. */
  heartbeat(): Promise<void>;
}

export interface RunResult {
  stop: Stop;
  /** Whether the model gave a usable reply. If it gave none in a fresh conversation, restarting would not help. */
  hasAdvanced: boolean;
}

/** Runs a role's model, through the Claude Agent SDK or through an HTTP API. */
export interface Driver {
  kind: 'sdk' | 'api';
  model: string;
  /** Names the format of the driver's transcripts. A transcript in another format is not resumed. */
  format: string;
  hasPrice: boolean;
  /** Whether the driver's credential is a Claude subscription token, which only the operator's missions may use. */
  usesSubscription?: boolean;
  /** The size of the model's context window, if it is known. */
  contextWindow(): Promise<ContextWindow | undefined>;
  /** Why the driver cannot run now and how to fix that, or null. Makes no model call. */
  diagnose(): Promise<string | null>;
  /** Runs the model and its tools until the turn stops. Failed calls are returned; a rejection is a crash. */
  run(turn: AgentTurn, conversation: Conversation): Promise<RunResult>;
}
