import type { Fault, Moves, Tokens } from '#contracts';

export interface Question {
  prompt: string;
  moves: Moves;
  /** Absent when the move is only a trial. */
  matchId?: string;
  /** Aborts when the clock runs out or the match ends. The player then stops at once and says what it has. */
  signal: AbortSignal;
}

export interface Response {
  /** Exactly what the agent said. */
  reply: string;
  /** What the model thought first, where its server keeps that apart from the reply. */
  reasoning?: string;
  /** Diagnostics for the operator. */
  stderr?: string;
  model?: string;
  tokens?: Tokens;
  costUsd?: number;
  /** The provider turned the call away, or never got it. */
  isUnbilled?: boolean;
  /** Set when the call failed. The reply is then kept, but never read as a move. */
  fault?: Fault;
}

/** Something that can be asked for a move. */
export interface Player {
  /** It answers within microseconds, so a runner may take its jobs by the dozen and still hear its other calls. */
  isInstant?: boolean;
  /** Work of ours that must come before a call, and not on the agent's clock. */
  prepare?(signal: AbortSignal): Promise<void>;
  /** Resolves for every failure of the agent or its provider, and after an abort. It rejects only for our own. */
  ask(question: Question): Promise<Response>;
  /** Why it cannot play now, with the remedy, or null. Makes no model call. */
  diagnose(): Promise<string | null>;
}
