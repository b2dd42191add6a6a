import type { Fault, Moves, Tokens } from '#contracts';

export interface Question {
  prompt: string;
  moves: Moves;
  /** Groups the questions of one match, for a player that keeps a conversation. Absent in an exam and a trial call. */
  conversationId?: string;
  /** Fixes a built-in bot's choice in this position. */
  seed?: number;
  /** Aborts when time runs out or the answer is no longer wanted. The player must then return what it has at once. */
  signal: AbortSignal;
}

export interface Response {
  /** Exactly what the agent said. */
  reply: string;
  /** The model's reasoning, if the server returns it separately from the reply. */
  reasoning?: string;
  /** Diagnostics for the operator. */
  stderr?: string;
  model?: string;
  tokens?: Tokens;
  costUsd?: number;
  /** Whether the provider rejected the call or never received it, so that the call cost nothing. */
  isUnbilled?: boolean;
  /** Set when the call failed. The reply is then kept, but never read as a move. */
  fault?: Fault;
}

/** Something that can be asked for a move. */
export interface Player {
  /** Whether the player answers within microseconds. If so, the runner takes its jobs in batches. */
  isInstant?: boolean;
  /** Set-up that runs before the agent's clock starts, such as loading an SDK or a model. */
  prepare?(signal: AbortSignal): Promise<void>;
  /** Returns the agent's and the provider's failures as a `fault`. Rejects only if the runner itself fails. */
  ask(question: Question): Promise<Response>;
  /** Why the player cannot play now and how to fix that, or null if it can. Makes no model call. */
  diagnose(): Promise<string | null>;
}
