/** `agora up --detach` is an `agora up` in a session of its own, which its starter leaves once it is ready. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { logsFolder } from './home.ts';
import { LogFile } from './logs/log-file.ts';
import { printable, type Terminal } from './logs/terminal.ts';
import { CLI_ENTRY } from './services.ts';
import { FORCE_SIGNAL } from './signals.ts';

export const supervisorLogOf = (home: string): string => join(logsFolder(home), 'up.log');

/** Shows the start, and resolves with null once it is ready, or with the exit code of one that never was. */
export async function startDetached(
  args: string[],
  progress: NodeJS.WritableStream,
  { stop, hurry }: { stop: AbortSignal; hurry: AbortSignal },
): Promise<number | null> {
  // Pipes and not our own streams: it must not hold open the terminal, or a `$(…)` that waits for us.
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
  // What it printed before the message is already in the pipes, and is read within this turn of the loop.
  await new Promise(setImmediate);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  if (child.connected) child.disconnect();
  child.unref();
  return null;
}

/** The other half of `startDetached`. A starter that has died hears nothing, and the stack goes on. */
export function tellStarter(): void {
  process.send?.('ready', () => {});
}

/** Nobody reads a detached stack's terminal, so what it shows, such as a restart, is also kept in a file. */
export function keptInLog(terminal: Terminal, home: string): Terminal {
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
