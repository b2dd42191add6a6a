const CHARS_PER_TOKEN = 4;

/** For a server that reports no tokens. Without a figure, no limit would hold its calls. */
export function estimatedTokens(content: unknown = ''): number {
  return Math.ceil(
    (typeof content === 'string' ? content : JSON.stringify(content)).length / CHARS_PER_TOKEN,
  );
}
