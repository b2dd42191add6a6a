/** Tells the operator why a stack has not stopped yet. */

import { counted } from '#contracts';
import { indent } from './errors.ts';
import { printable } from './logs/terminal.ts';
import { SAME_SIGNAL_MS } from './signals.ts';

const POLL_MS = 200;
const REMIND_EVERY_MS = 30_000;
const MAX_NAMED = 8;

/** Lists the model calls in progress, and reports as they finish, until the returned function is called. */
export function reportWaiting(
  waitingFor: () => string[],
  say: (message: string) => void,
  forceHint: string,
): () => void {
  let since: number | undefined;
  let last = { count: 0, at: 0 };
  const timer = setInterval(() => {
    const calls = waitingFor();
    if (calls.length === 0) return;
    const now = performance.now();
    since ??= now;
    // Delay the hint, or a second Ctrl-C in answer to it would be ignored as npm's repeat of the first.
    if (now - since < SAME_SIGNAL_MS) return;
    if (last.count === 0 || now - last.at >= REMIND_EVERY_MS) say(`${listOf(calls)}\n${forceHint}`);
    else if (calls.length !== last.count) say(`Still waiting for ${counted(calls.length, 'call')}.`);
    else return;
    last = { count: calls.length, at: now };
  }, POLL_MS);
  return () => clearInterval(timer);
}

function listOf(calls: string[]): string {
  const lines = calls.slice(0, MAX_NAMED).map(printable);
  if (calls.length > MAX_NAMED) lines.push(`and ${calls.length - MAX_NAMED} more`);
  return `Waiting for ${counted(calls.length, 'call')} under way, so that nothing is paid for twice:\n${indent(lines.join('\n'))}`;
}
