/** `agora up --detach` starts a second `agora up` in its own session, and exits once that one is ready. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { logsFolder } from './home.ts';
import { LogFile } from './logs/log-file.ts';
import { printable, type Terminal } from './logs/terminal.ts';
import { CLI_ENTRY } from './services.ts';
import { FORCE_SIGNAL } from './signals.ts';

export const supervisorLogOf = (home: string): string => join(logsFolder(home), 'up.log');

/** Starts the background `agora up`, relaying its output. Resolves with null once it is ready, or its exit code. */
export async function startDetached(
  args: string[],
  progress: NodeJS.WritableStream,
  { stop, hurry }: { stop: AbortSignal; hurry: AbortSignal },
): Promise<number | null> {
  // Use pipes: a child that inherited stdout would keep the terminal, or a shell's `$(…)`, waiting.
  const child = spawn(process.execPath, [CLI_ENTRY, ...args], {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  child.stdout?.pipe(progress, { end: false });
  child.stderr?.pipe(process.stderr, { end: false });
  stop.addEventListener('abort', () => child.kill('SIGTERM'));
  hurry.addEventListener('abort', () => child.kill(FORCE_SIGNAL));
  const closed = once(child, 'close').then(([code]: (number | null)[]) => code ?? 1);
  const ready = once(child, 'message').then(() => (stop.aborted ? closed : null));
  const code = await Promise.race([ready, closed]);
  if (code !== null) return code;
  // Output from before the ready message is already in the pipes. One pass of the event loop reads it.
  await new Promise(setImmediate);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  if (child.connected) child.disconnect();
  child.unref();
  return null;
}

/** Tells `startDetached` in the parent that the stack is ready. If the parent has died, the stack keeps running. */
export function notifyParent(): void {
  process.send?.('ready', () => {});
}

/** Also writes the terminal's messages to up.log, because nobody sees a detached stack's terminal. */
export function withLogFile(terminal: Terminal, home: string): Terminal {
  const file = new LogFile(supervisorLogOf(home));
  const keep = (text: string): void => file.append(`${new Date().toISOString()} ${printable(text)}`);
  return {
    say(message): void {
      keep(message);
      terminal.say(message);
    },
    warn(message): void {
      keep(`Warning: ${message}`);
      terminal.warn(message);
    },
    log(label, line): void {
      if (line.level !== 'info') keep(`${label} ${line.level} ${line.text}`);
      terminal.log(label, line);
    },
  };
}
