/** A stack that runs as in a terminal, and a mission that is stopped in the middle of a model call. */
import { execa, type ResultPromise } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { ApiClient, type MissionView, missionCreatedSchema } from '#contracts';
import { provideForTests } from '#harness/local-server';
import { createSandbox, type Sandbox } from '#harness/sandbox';
import {
  complete,
  heldReply,
  inOrder,
  saveCheckpoint,
} from '../../../services/agent-runner/squad/testing/scripts.ts';
import { readMission } from '../../cli/api/missions.ts';
import { startScriptedModel } from '../../cli/demo/scripted-model.ts';
import { type EngineKind, KEY_VARIABLE, scriptedRoles } from '../../cli/demo/scripted-roles.ts';
import { mongodb } from '../servers/mongodb.ts';
import { nats } from '../servers/nats.ts';
import { CLI_ENTRY } from '../services.ts';

export const AGORA = [process.execPath, CLI_ENTRY];

export interface Job {
  exited: Promise<number | undefined>;
  output(): string;
  says(text: string): Promise<void>;
  /** Signals the whole process group, as a terminal does. */
  signal(signal: NodeJS.Signals): void;
}

/** Runs a command in a process group of its own, as a shell does. */
export function startJob({ dir, env }: Sandbox, [program = '', ...args]: string[]): Job {
  const options = { cwd: dir, env, extendEnv: false, detached: true, all: true, reject: false };
  const child: ResultPromise = execa(program, args, options);
  let output = '';
  child.all?.on('data', (chunk) => {
    output += chunk;
  });
  return {
    exited: child.then(({ exitCode }) => exitCode),
    output: () => output,
    says: (text) => expect.poll(() => output, { timeout: 90_000 }).toContain(text),
    signal: (signal) => void process.kill(-Number(child.pid), signal),
  };
}

export async function sandboxWith(config: object, env: NodeJS.ProcessEnv = {}): Promise<Sandbox> {
  const box = await createSandbox({
    agents: JSON.stringify(config),
    env: { [KEY_VARIABLE]: 'dummy', ...env },
  });
  onTestFinished(box.dispose);
  await provideForTests(nats, box.home);
  return box;
}

/** The mission needs two calls. Ctrl-C comes during the first, and a second `agora up` completes it. */
export async function interruptMission(
  engine: EngineKind,
): Promise<{ callsAtStop: number; callsAtEnd: number; mission: MissionView }> {
  const held = heldReply(saveCheckpoint('Complete the mission.'));
  const model = await startScriptedModel(inOrder(held.script, complete('Done.')));
  onTestFinished(model.stop);
  const box = await sandboxWith(scriptedRoles(engine, model.url));
  await provideForTests(mongodb, box.home);
  const without = '--without=postgres,analyst,playground,game-engine';
  const up = startJob(box, [...AGORA, 'up', without]);
  await up.says('Agora is ready');
  const api = new ApiClient(box.url);
  const { missionId } = await api.create('/api/missions', { goal: 'As scripted.' }, missionCreatedSchema);
  await held.arrived;

  up.signal('SIGINT');
  await up.says('Waiting for 1 call under way, so that nothing is paid for twice:\n  a turn of ');
  held.release();
  expect(await up.exited).toBe(0);
  const callsAtStop = model.calls.length;

  await box.up(without).ready();
  await expect.poll(async () => (await readMission(api, missionId)).status).toBe('completed');
  return { callsAtStop, callsAtEnd: model.calls.length, mission: await readMission(api, missionId) };
}
