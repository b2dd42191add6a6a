import { stripVTControlCharacters } from 'node:util';
import { paint as paintFor } from '../../cli/terminal/text.ts';
import type { LogLine } from './log-line.ts';

const LABEL_WIDTH = 14;
const MAX_TEXT_CHARS = 2_000;

/** What `agora up` shows. Agora's own news goes to stdout; trouble, and the parts' logs, go to stderr. */
export interface Terminal {
  say(message: string): void;
  warn(message: string): void;
  log(label: string, line: LogLine): void;
}

export function openTerminal({ verbose }: { verbose: boolean }): Terminal {
  // After a hang-up or a closed pipe writes fail, and the stack must still be stopped in order.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const paint = (colour: 'dim' | 'yellow' | 'red', text: string): string =>
    paintFor(colour, text, process.stderr);
  const levels = { info: 'info ', warn: paint('yellow', 'warn '), error: paint('red', 'error') };

  return {
    say: (message) => void process.stdout.write(`${message}\n`),
    warn: (message) => void process.stderr.write(`${paint('yellow', 'Warning:')} ${printable(message)}\n`),
    log(label, { level, text }): void {
      if (level === 'info' && !verbose) return;
      const origin = paint('dim', `${new Date().toTimeString().slice(0, 8)} ${label.padEnd(LABEL_WIDTH)}`);
      process.stderr.write(`${origin} ${levels[level]} ${printable(text.slice(0, MAX_TEXT_CHARS))}\n`);
    },
  };
}

/** Logs may quote what an agent said, which must not steer the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, ' ');
}
