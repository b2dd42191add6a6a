/** What a room's chat shows. */
import type { ChatMessage } from '#contracts';

export const MAX_LINES = 200;

export interface Line extends ChatMessage {
  /** Whom the user whispered this to. */
  to?: string;
}

export function keyOf({ id, timestamp, agentId, content }: Line): string {
  return id ?? JSON.stringify([timestamp, agentId, content]);
}

/** Each message once, oldest first. Comings and goings are left to the map. */
export function linesOf(history: readonly Line[], heard: readonly Line[], whispers: readonly Line[]): Line[] {
  const once = new Map([...history, ...heard, ...whispers].map((line) => [keyOf(line), line]));
  return [...once.values()]
    .filter(({ type }) => type !== 'arrive' && type !== 'leave')
    .sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))
    .slice(-MAX_LINES);
}
