/** Signs that a server dropped part of a prompt, and answered all the same. */
import type { ModelMessage } from 'ai';
import type { Tokens } from '#contracts';
import type { ContextWindow } from './server.ts';
import { estimatedTokens } from './usage.ts';

/** Servers keep a few tokens of the context for themselves. */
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
 * Whether the server's count of a prompt may be its context's size and not the prompt's. A context that is not
 * known is nearly always a power of two, and servers cut to all or half of it.
 */
export function mayBeCut(counted: number, sent: string, window: ContextWindow | undefined): boolean {
  if (window && estimatedTokens(sent) > window.tokens) return true;
  if (window && !window.isUnconfirmed) return false;
  const size = 2 ** Math.round(Math.log2(counted));
  // No prompt has more tokens than bytes.
  return (
    size >= SMALLEST_CONTEXT_TOKENS &&
    Math.abs(counted - size) <= size / 256 &&
    Buffer.byteLength(sent) > counted
  );
}

/** Ollama behind a proxy drops whole old messages, which leaves a count of no telling size. Its responses give it away. */
export function mayLackMessages(
  counted: number,
  sent: string,
  received: string,
  messages: readonly ModelMessage[],
): boolean {
  return messages.length > 1 && counted < estimatedTokens(sent) && received.includes('"fp_ollama"');
}

/** A server that reads all of a prompt counts more tokens for this one. A server that cuts it does not. */
export function withPaddedStart([first, ...rest]: readonly ModelMessage[]): ModelMessage[] {
  return first ? [{ role: 'user', content: PADDING + String(first.content) }, ...rest] : [];
}
