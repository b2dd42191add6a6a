/** The most characters parsed of a reply, taken from its end. Parsing blocks the event loop for seconds per MB. */
export const MAX_READ_CHARS = 128 * 1024;

/** The index where parsing starts: 0, or for a long text the first sentence boundary in its last MAX_READ_CHARS. */
export function startOfLastPart(text: string): number {
  const from = text.length - MAX_READ_CHARS;
  if (from <= 0) return 0;
  const sentenceEnd = text.slice(from).search(/[.!?] |\n|$/);
  return from + sentenceEnd + 1;
}
