import { stripVTControlCharacters } from 'node:util';
import type { LogLine } from './log-line.ts';

/** Where the stack reports to the operator. `say` is for progress, and `log` for a service's or server's output. */
export interface Terminal {
  say(message: string): void;
  warn(message: string): void;
  log(label: string, line: LogLine): void;
}

export const SILENT: Terminal = { say: () => {}, warn: () => {}, log: () => {} };

/** Removes control codes, since a log line may quote an agent, whose text must not control the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, ' ');
}
