/** Reading takes up to a few seconds a megabyte, during which a runner hears none of its other calls. */
export const MAX_READ_CHARS = 128 * 1024;

/** Where reading starts: at 0, or in a longer text at the first sentence of its last MAX_READ_CHARS. */
export function startOfLastPart(text: string): number {
  const from = text.length - MAX_READ_CHARS;
  if (from <= 0) return 0;
  const sentenceEnd = text.slice(from).search(/[.!?] |\n|$/);
  return from + sentenceEnd + 1;
}
