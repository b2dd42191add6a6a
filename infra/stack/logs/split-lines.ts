import type { Readable } from 'node:stream';

export const MAX_LINE_CHARS = 64 * 1024;

/** Calls back with each non-empty line. Unlike readline, it truncates a very long line instead of buffering it all. */
export function forEachLine(stream: Readable | null, onLine: (line: string) => void): void {
  let pending = '';
  stream?.setEncoding('utf8');
  stream?.on('data', (chunk: string) => {
    const lines = (pending + chunk).split('\n').map((line) => line.slice(0, MAX_LINE_CHARS));
    pending = lines.pop() ?? '';
    for (const line of lines) if (line) onLine(line);
  });
  stream?.on('end', () => {
    if (pending) onLine(pending);
  });
}
