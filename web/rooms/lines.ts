/** Builds the list of messages that a room's chat shows. */
import type { ChatMessage } from '#contracts';

export const MAX_LINES = 200;

export interface Line extends ChatMessage {
  /** The recipient, if this is a whisper that the user sent. */
  to?: string;
}

export function keyOf({ id, timestamp, agentId, content }: Line): string {
  return id ?? JSON.stringify([timestamp, agentId, content]);
}

/** Merges the messages without duplicates, oldest first. Arrivals and departures are left out, because the map shows them. */
export function linesOf(
  history: readonly Line[],
  received: readonly Line[],
  whispers: readonly Line[],
): Line[] {
  const once = new Map([...history, ...received, ...whispers].map((line) => [keyOf(line), line]));
  return [...once.values()]
    .filter(({ type }) => type !== 'arrive' && type !== 'leave')
    .sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))
    .slice(-MAX_LINES);
}
