import { printable, type Terminal } from '../../stack/logs/terminal.ts';
import { paint } from './text.ts';

const LABEL_WIDTH = 14;
const MAX_TEXT_CHARS = 2_000;

export function openTerminal({ verbose }: { verbose: boolean }): Terminal {
  const { stdout, stderr } = process;
  // Writes fail after a hang-up or a closed pipe. Ignore that, so that the stack can still stop cleanly.
  for (const stream of [stdout, stderr]) stream.on('error', () => {});

  const levels = {
    info: 'info ',
    warn: paint('yellow', 'warn ', stderr),
    error: paint('red', 'error', stderr),
  };

  return {
    say: (message) => void stdout.write(`${message}\n`),
    warn: (message) => void stderr.write(`${paint('yellow', 'Warning:', stderr)} ${printable(message)}\n`),
    log(label, { level, text }): void {
      if (level === 'info' && !verbose) return;
      const origin = paint(
        'dim',
        `${new Date().toTimeString().slice(0, 8)} ${label.padEnd(LABEL_WIDTH)}`,
        stderr,
      );
      stderr.write(`${origin} ${levels[level]} ${printable(text.slice(0, MAX_TEXT_CHARS))}\n`);
    },
  };
}
