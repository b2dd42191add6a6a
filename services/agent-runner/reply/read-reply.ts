import type { Reading } from '#contracts';

/** The column that a reply states as its choice, or why none can be taken from it. */
export function readReply(reply: string): Reading {
  const digit = /^[*`]{0,3}([0-6])[*`.]{0,3}$/.exec(reply.trim())?.[1];
  if (digit !== undefined) return { column: Number(digit) };
  return { fault: { kind: 'invalid_reply', message: 'The reply does not state a column as its choice.' } };
}
