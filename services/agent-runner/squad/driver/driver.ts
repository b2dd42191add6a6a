/** What lies between a turn, which talks to the coordinator, and an driver, which talks to a model. */
import type { ToolOutcome, TurnEnd, Usage } from '#contracts';
import type { ContextWindow } from '../../models/server.ts';
import type { Restart } from './stop.ts';

export interface Tool {
  name: string;
  description: string;
  /** JSON Schema, of an object. */
  inputSchema: Record<string, unknown>;
  /**
   * `callId` is the model's id for the call, and must be unique for this agent. Asked again with it, in a
   * later turn too, a tool gives its recorded outcome and has no second effect. Bad input is an outcome.
   */
  call(callId: string, input: unknown): Promise<ToolOutcome>;
}

/** An agent's conversation with its model, stored as it grows. */
export interface Conversation {
  sessionId: string;
  /** What was stored before this turn. Empty for a fresh conversation. */
  entries: readonly unknown[];
  /** Resolves once the entries are durable. They are stored in the order of the calls. */
  append(entries: readonly unknown[]): Promise<void>;
}

/**
 * One agent's turn. Its methods, and its tools, wait out the coordinator's absence. When the lease has ended
 * they abort `signal` and reject.
 */
export interface AgentTurn {
  /** Aborts when the lease has ended, or a stopping runner can wait no longer. Stop at once. */
  signal: AbortSignal;
  systemPrompt: string;
  tools: readonly Tool[];
  /** The stored conversation; or a fresh one, when that is lost, too long or in another format. */
  openConversation(format: string): Promise<Conversation>;
  /** Drops the stored conversation, which overflowed or cannot be read, and starts from the checkpoint. */
  restartConversation(format: string, restart: Restart): Promise<Conversation>;
  /** The user message that opens this turn in that conversation. Ask once its open tool calls are settled. */
  openingMessage(conversation: Conversation): Promise<string>;
  /** What the model must hear before its next call, or '': new mail, or that it should save a checkpoint. */
  notices(): Promise<string>;
  /** The id of a model call that may now be made. Null means that the turn ends here, as `interrupted`. */
  beginCall(): Promise<string | null>;
  /** `beginCall` and then `openingMessage`, or with no conversation `notices`, at the cost of one. */
  beginStep(opening: Conversation | null): Promise<{ callId: string; news: string } | null>;
  /** `usage` is null when the provider turned the call away. `said` is the text of the reply, of any length. */
  endCall(callId: string, usage: Usage | null, said: string): Promise<void>;
  /** What an earlier turn recorded for a call, if anything. Its tool may be missing now, as its server is down. */
  recordedOutcome(callId: string): Promise<ToolOutcome | null>;
  /** Renews the lease ahead of its timer. */
  heartbeat(): Promise<void>;
  /** Saves an automatic checkpoint, if enough tools have been called since the last. */
  checkpointIfDue(): Promise<void>;
}

/** Something that can carry an agent through a turn. */
export interface Driver {
  kind: 'sdk' | 'api';
  model: string;
  hasPrice: boolean;
  /** Its credential is a subscription's token, which may serve only the operator. */
  usesSubscription?: boolean;
  /** The model's real context, where that is known. */
  contextWindow(): Promise<ContextWindow | undefined>;
  /** Why it cannot run now, with the remedy, or null. Makes no model call. */
  diagnose(): Promise<string | null>;
  /** Resolves for every failure of the model or its provider. A rejection counts as a crash. */
  run(turn: AgentTurn): Promise<TurnEnd>;
}
