import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { indent, messageOf } from '../errors.ts';
import type { LogLine } from '../logs/log-line.ts';
import { forEachLine } from '../logs/split-lines.ts';
import { type Identity, identify } from './identity.js';
import type { Program } from './program.ts';

const READY_POLL_MS = 50;
const SLOW_REPORT_EVERY_MS = 15_000;
const OUTPUT_FLUSH_MS = 250;
const MAX_LAST_ERRORS = 20;
const GRACE_TICK_MS = 100;

/** A stopping service sends the list of its unfinished calls over the IPC channel. */
const waitingForSchema = z.array(z.string()).catch([]);

export interface Exit {
  code: number | null;
  /** Completes a sentence: "exited with code 1", "was ended by SIGKILL". */
  summary: string;
  /** The last warnings and errors that the process logged. */
  lastErrors: string;
}

type SlowListener = (message: string) => void;

/** One run of a program. */
export interface Child {
  identity: Identity | null;
  exited: Promise<Exit>;
  /** Resolves with false if the process exits before it is ready. Rejects if it is not ready in time. */
  becomesReady(onSlow?: SlowListener): Promise<boolean>;
  stop(): Promise<void>;
  /** The calls that the process must finish before it stops, as it last reported them. */
  waitingFor(): string[];
  /** Closes the IPC channel, which tells a service to abort its unfinished calls. */
  hurry(): void;
  kill(): Promise<void>;
}

export function launch(program: Program, onLine: (raw: string, line: LogLine) => void = () => {}): Child {
  const child = spawn(program.command, program.args, {
    cwd: program.cwd,
    env: program.env,
    ...program.user,
    // In its own process group the child does not get the terminal's Ctrl-C, so the supervisor controls stop order.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', program.fd3 ?? 'ignore'],
  });

  const lastErrors: string[] = [];
  for (const stream of ['stdout', 'stderr'] as const) {
    forEachLine(child[stream], (raw) => {
      const line = program.parseLine(raw, stream);
      if (line.level !== 'info' && lastErrors.push(line.text) > MAX_LAST_ERRORS) lastErrors.shift();
      onLine(raw, line);
    });
  }

  let running = true;
  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<Omit<Exit, 'lastErrors'>>((resolve) => {
    child.on('error', (error) => resolve({ code: null, summary: `could not be run (${error.message})` }));
    child.once('exit', (code, signal) =>
      resolve({ code, summary: signal ? `was ended by ${signal}` : `exited with code ${code}` }),
    );
  }).then(async (exit) => {
    running = false;
    // Wait only briefly for the last output, because the process's own children may keep the pipes open.
    await Promise.race([closed, delay(OUTPUT_FLUSH_MS)]);
    return { ...exit, lastErrors: lastErrors.join('\n') };
  });

  let waitingFor: string[] = [];
  let idleMs = 0;
  child.on('message', (message) => {
    waitingFor = waitingForSchema.parse(message);
    if (waitingFor.length > 0) idleMs = 0;
  });

  async function end(signal: NodeJS.Signals): Promise<void> {
    child.kill(signal);
    // Count ticks rather than clock time, so that the grace period pauses while the supervisor is suspended.
    const watchdog = setInterval(() => {
      idleMs += GRACE_TICK_MS;
      if (idleMs >= program.stop.graceMs) child.kill('SIGKILL');
    }, GRACE_TICK_MS);
    await exited;
    clearInterval(watchdog);
  }

  return {
    identity: child.pid === undefined ? null : identify(child.pid),
    exited,
    becomesReady: (onSlow) =>
      Promise.race([probeWhile(() => running, program, onSlow), exited.then(() => false)]),
    stop: () => end(program.stop.signal),
    waitingFor: () => (running ? waitingFor : []),
    hurry: () => void (child.connected && child.disconnect()),
    kill: () => end('SIGKILL'),
  };
}

export function describeExit(label: string, { summary, lastErrors }: Exit): string {
  return lastErrors ? `${label} ${summary}:\n${indent(lastErrors)}` : `${label} ${summary}.`;
}

/** Resolves with true once the program is ready, or with false once it stops running. Rejects if it is too slow. */
export async function probeWhile(
  running: () => boolean,
  program: Program,
  onSlow?: SlowListener,
): Promise<boolean> {
  const startedAt = performance.now();
  let nextReportMs = SLOW_REPORT_EVERY_MS;
  while (running()) {
    try {
      await program.probe();
      return true;
    } catch (error) {
      const waitedMs = performance.now() - startedAt;
      const message = `not ready after ${Math.floor(waitedMs / 1000)} s: ${messageOf(error)}`;
      if (waitedMs > program.readyWithinMs) throw new Error(`${program.label} is ${message}`);
      if (waitedMs > nextReportMs) {
        nextReportMs += SLOW_REPORT_EVERY_MS;
        onSlow?.(message);
      }
    }
    await delay(READY_POLL_MS);
  }
  return false;
}
