/** Finds the processes that outlive a stack. */
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { pause } from '#kit';
import { type Identity, identify, isRunning } from '../../stack/process/identity.js';
import { terminate } from '../../stack/process/terminate.ts';

/** How long to wait for processes to end. A runner's reaper and Postgres's backends outlive their parent briefly. */
const END_WITHIN_MS = 10_000;
const LOOK_EVERY_MS = 100;
const STRAY_SECONDS = 600;

/** The command that a test bot leaves running. It becomes an orphan, so it is found by its unique argument. */
export function newStrayCommand(): string {
  return `sleep ${STRAY_SECONDS}.${randomInt(1e11, 1e12)}`;
}

/** Kills the `known` processes and stray commands that are still running, and describes each. */
export async function endLeftovers(known: readonly Identity[], strayCommand: string): Promise<string[]> {
  const strays = [...commandsByPid()].flatMap(([pid, command]) =>
    command === strayCommand ? (identify(pid) ?? []) : [],
  );
  const suspects = [...new Map([...known, ...strays].map((each) => [each.pid, each])).values()];
  const deadline = Date.now() + END_WITHIN_MS;
  while (suspects.some(isRunning) && Date.now() < deadline) await pause(LOOK_EVERY_MS);
  const commands = commandsByPid();
  const left = suspects.filter(isRunning);
  await Promise.all(left.map((each) => terminate(each, 'SIGKILL', END_WITHIN_MS)));
  return left.map(({ pid }) => `process ${pid} (${commands.get(pid)?.slice(0, 80)})`);
}

function commandsByPid(): Map<number, string> {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return new Map([...table.matchAll(/^ *(\d+) (.*)$/gm)].map(([, pid, args = '']) => [Number(pid), args]));
}
