import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { pause } from '#kit';
import { PrivateStack, type Purpose } from '../../../cli/demo/private-stack.ts';

const LOOK_EVERY_MS = 25;
const MAX_WAIT_MS = 60_000;
const TMPFS = 0x01021994;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/** Runs a throwaway stack, with default settings but for `variables`, and removes it even after Ctrl+C. */
export async function withStack<Value>(
  purpose: Purpose,
  use: (stack: PrivateStack) => Promise<Value>,
  variables: NodeJS.ProcessEnv = {},
): Promise<Value> {
  const stack = await PrivateStack.create(variables, folderOnDisk(), purpose);
  const onInterrupt = (): void => void stack.remove().then(() => process.exit(1));
  for (const signal of STOP_SIGNALS) process.on(signal, onInterrupt);
  try {
    await stack.install(console.log);
    await stack.start();
    return await use(stack);
  } finally {
    await stack.remove();
    for (const signal of STOP_SIGNALS) process.off(signal, onInterrupt);
  }
}

/** A temporary folder on a real disk. In an in-memory /tmp an fsync costs nothing, which would flatter the results. */
function folderOnDisk(): string {
  return statfsSync(tmpdir()).type === TMPFS ? '/var/tmp' : tmpdir();
}

export async function until<Value>(
  what: string,
  look: () => Value | false | undefined | Promise<Value | false | undefined>,
): Promise<Value> {
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await pause(LOOK_EVERY_MS)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${MAX_WAIT_MS / 1000} s in vain for ${what}.`);
}
