import { randomUUID } from 'node:crypto';
import { vi } from 'vitest';
import {
  type Checkpoint,
  LIST_ACTIVITY,
  LIST_CHECKPOINTS,
  LIST_SQUAD_AGENTS,
  LIST_TASKS,
  type Mission,
  PARK_AGENT,
  READ_MISSION,
  type RequestSpec,
  type SquadAgent,
  STEER_MISSION,
  type Task,
} from '#contracts';
import { ask, type Bus } from '#kit';
import type { View } from '../../../../infra/cli/demo/scripted-model.ts';

/** Long enough that the test's own timeout expires first. */
const WAITING = { timeout: 3_600_000, interval: 100 };

type Command = ReturnType<typeof STEER_MISSION.input.parse>['command'];

export async function demand<Input, Output>(
  bus: Bus,
  spec: RequestSpec<Input, Output>,
  input: Input,
): Promise<Output> {
  const reply = await ask(bus, spec, input);
  if (!reply.ok) throw new Error(`${spec.name}: ${reply.problem.detail}`);
  return reply.value;
}

/** What the user and the model see of a mission. */
export class WatchedMission {
  readonly directorId: string;
  /** The mission's model calls so far. */
  readonly calls: View[];
  readonly #bus: Bus;
  readonly #page: { missionId: string; limit: number };

  constructor(bus: Bus, missionId: string, directorId: string, calls: View[]) {
    this.#bus = bus;
    this.#page = { missionId, limit: 1000 };
    this.directorId = directorId;
    this.calls = calls;
  }

  callsOf(role: string): View[] {
    return this.calls.filter((call) => call.role === role);
  }

  read(): Promise<Mission> {
    return demand(this.#bus, READ_MISSION, this.#page);
  }

  async agents(): Promise<SquadAgent[]> {
    return (await demand(this.#bus, LIST_SQUAD_AGENTS, this.#page)).items.reverse();
  }

  async tasks(): Promise<Task[]> {
    return (await demand(this.#bus, LIST_TASKS, this.#page)).items.reverse();
  }

  async checkpoints(): Promise<Checkpoint[]> {
    return (await demand(this.#bus, LIST_CHECKPOINTS, this.#page)).items.reverse();
  }

  /** Lines such as "said: Hello", oldest first. */
  async activity(): Promise<string[]> {
    const { items } = await demand(this.#bus, LIST_ACTIVITY, this.#page);
    return items.reverse().flatMap(({ data }) => ('kind' in data ? `${data.kind}: ${data.text}` : []));
  }

  async steer(command: Command): Promise<void> {
    await demand(this.#bus, STEER_MISSION, { ...this.#page, commandId: randomUUID(), command });
  }

  async park(agentId: string, parked: boolean): Promise<void> {
    await demand(this.#bus, PARK_AGENT, { agentId, parked });
  }

  /** Resolves once the mission has paused, ended or asked the user, and no runner holds any of its agents. */
  async atRest(): Promise<Mission> {
    await vi.waitUntil(async () => {
      const { status, questions } = await this.read();
      return status !== 'running' || questions.length > 0;
    }, WAITING);
    await this.released();
    return this.read();
  }

  async released(): Promise<void> {
    await vi.waitUntil(async () => (await this.agents()).every(({ runnerId }) => runnerId === null), WAITING);
  }

  /** Does nothing if the mission has ended. */
  async cancel(): Promise<void> {
    await ask(this.#bus, STEER_MISSION, {
      ...this.#page,
      commandId: randomUUID(),
      command: { action: 'cancel' },
    });
  }
}
