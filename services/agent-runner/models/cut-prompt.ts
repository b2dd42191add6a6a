/** Heuristics that detect when a server silently truncated the prompt and answered anyway. */
import type { ModelMessage } from 'ai';
import type { Tokens } from '#contracts';
import type { ContextWindow } from './server.ts';
import { estimatedTokens } from './usage.ts';

/** A call within this many tokens of the context size counts as filling it, because servers reserve a few. */
const RESERVED_TOKENS = 8;
const SMALLEST_CONTEXT_TOKENS = 512;
const PADDING = 'one two three four five six seven eight nine ten. ';

export function fillsContext(
  tokens: Tokens | undefined,
  sent: string,
  window: ContextWindow | undefined,
): boolean {
  const used = (tokens?.input || estimatedTokens(sent)) + (tokens?.output ?? 0);
  return window !== undefined && used >= window.tokens - RESERVED_TOKENS;
}

/**
 * Whether the server's count of prompt tokens suggests truncation. When the context size is unknown, a count near a
 * power of two is suspect: context sizes are nearly always powers of two, and servers truncate to all or half of one.
 */
export function mayBeCut(counted: number, sent: string, window: ContextWindow | undefined): boolean {
  if (window && estimatedTokens(sent) > window.tokens) return true;
  if (window && !window.isUnconfirmed) return false;
  const size = 2 ** Math.round(Math.log2(counted));
  // A prompt cannot have more tokens than bytes, so one with fewer bytes than `counted` was not truncated.
  return (
    size >= SMALLEST_CONTEXT_TOKENS &&
    Math.abs(counted - size) <= size / 256 &&
    Buffer.byteLength(sent) > counted
  );
}

/** Whether the server is Ollama behind a proxy (by its response's fingerprint) and may have dropped old messages. */
export function mayLackMessages(
  counted: number,
  sent: string,
  received: string,
  messages: readonly ModelMessage[],
): boolean {
  return messages.length > 1 && counted < estimatedTokens(sent) && received.includes('"fp_ollama"');
}

/** Prepends filler to the prompt. If the server then counts no more tokens than before, it is truncating the prompt. */
export function withPaddedStart([first, ...rest]: readonly ModelMessage[]): ModelMessage[] {
  return first ? [{ role: 'user', content: PADDING + String(first.content) }, ...rest] : [];
}
