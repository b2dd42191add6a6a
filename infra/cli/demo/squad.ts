/** `agora demo squad`: starts a temporary stack, runs one scripted mission on it, and removes the stack. */

import { aborted, childController, pause } from '#kit';
import { EXIT_INTERRUPTED } from '../failure.ts';
import { paint } from '../terminal/text.ts';
import { runDemoMission } from './mission.ts';
import { PrivateStack } from './private-stack.ts';

const GIVE_UP_AFTER_MS = 150_000;
const THINK_MS = 2000;
const FAST_LEASE_MS = 2000;

const OPENING = `This demo is SCRIPTED. No real model is called, no key is used, and nothing leaves this machine.
The rest is real: the Claude Agent SDK, Agora's services, NATS, MongoDB, and the kill.`;
const CLOSING = `That was SCRIPTED: a script stood in for the model. The crash and the recovery were real.
MongoDB held the tasks, mail, files, checkpoints and transcripts, so the dead runner took nothing with it.
For a mission with a real model, run \`agora up\` and then \`agora director "your goal"\`.`;

export interface DemoOptions {
  fast?: boolean;
  keep?: boolean;
}

export async function playSquadDemo({ fast, keep }: DemoOptions, stop: AbortSignal): Promise<void> {
  // Writes fail after a hang-up or a closed pipe. Ignore that, so that the stack is still removed.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  console.log(`${paint('yellow', OPENING)}\n`);
  const stack = await PrivateStack.create(fast ? { AGORA_SQUAD_LEASE_MS: String(FAST_LEASE_MS) } : {});
  const over = childController(stop);
  try {
    await stack.install(console.log, stop);
    console.log('Starting a temporary stack with two runners…');
    await Promise.race([runDemoMission(stack, fast ? 0 : THINK_MS, over.signal), giveUp(over.signal)]);
    console.log(`\n${paint('yellow', CLOSING)}`);
    if (keep) console.log(`\nThe stack stays up at ${stack.url}. Press Ctrl+C to remove it.`);
    if (keep) await aborted(stop);
  } catch (error) {
    if (!stop.aborted) throw error;
    console.log('\nStopped. Removing the stack…');
    process.exitCode = EXIT_INTERRUPTED;
  } finally {
    over.abort();
    await stack.remove();
  }
}

async function giveUp(over: AbortSignal): Promise<never> {
  await pause(GIVE_UP_AFTER_MS, over);
  throw new Error(`The scripted mission did not complete within ${GIVE_UP_AFTER_MS / 1000} s.`);
}
