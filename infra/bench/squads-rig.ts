import { missionCreatedSchema } from '#contracts';
import { pause } from '#kit';
import { ApiClient } from '../cli/api/client.ts';
import { type PrivateRunner, PrivateStack } from '../demo/private-stack.ts';
import { type Script, type ScriptedModel, startScriptedModel } from '../demo/scripted-model.ts';
import { scriptedRoles } from '../demo/scripted-roles.ts';

const LOOK_EVERY_MS = 25;
const MAX_WAIT_MS = 60_000;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/** A stack with default settings, and a scripted `api` model in every role. */
export interface Rig {
  stack: PrivateStack;
  api: ApiClient;
  model: ScriptedModel;
  /** Each measurement sets its own. */
  script: Script;
  startRunner(): Promise<PrivateRunner>;
}

export async function withRig<Value>(use: (rig: Rig) => Promise<Value>): Promise<Value> {
  const stack = await PrivateStack.create();
  const model = await startScriptedModel((view) => rig.script(view));
  const rig: Rig = {
    stack,
    model,
    api: new ApiClient(stack.url),
    script: () => ({}),
    startRunner: () => stack.startRunner(scriptedRoles('api', model.url)),
  };
  const onInterrupt = (): void => void stack.remove().then(() => process.exit(1));
  for (const signal of STOP_SIGNALS) process.on(signal, onInterrupt);
  try {
    await stack.install(console.log);
    await stack.start();
    return await use(rig);
  } finally {
    await stack.remove();
    await model.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, onInterrupt);
  }
}

export async function startMission({ api }: Rig): Promise<{ missionId: string; directorId: string }> {
  return api.create('/api/missions', { goal: 'Be measured.' }, missionCreatedSchema);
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

export function quantile(figures: readonly number[], share: number): number {
  return figures.toSorted((a, b) => a - b)[Math.ceil(share * figures.length) - 1] ?? Number.NaN;
}
