import { expect } from 'vitest';
import { type MissionView, missionCreatedSchema } from '#contracts';
import type { Arena } from './arena.ts';

/** One mission, over the HTTP API. */
export class Mission {
  readonly #arena: Arena;
  readonly route: string;

  constructor(arena: Arena, id: string) {
    this.#arena = arena;
    this.route = `/api/missions/${id}`;
  }

  static async start(arena: Arena, request: object = {}): Promise<Mission> {
    const response = await arena.post('/api/missions', { goal: 'Say how to open a game.', ...request });
    if (!response.ok) throw new Error(await response.text());
    return new Mission(arena, missionCreatedSchema.parse(await response.json()).missionId);
  }

  view(): Promise<MissionView> {
    return this.#arena.json(this.route);
  }

  /** Resolves once the mission has paused or ended, and no runner holds any of its agents. */
  async atRest(): Promise<MissionView> {
    const isAtRest = ({ status, agents }: MissionView): boolean =>
      status !== 'running' && agents.every(({ runnerId }) => runnerId === null);
    await expect.poll(() => this.view(), { timeout: 120_000 }).toSatisfy(isAtRest);
    return this.view();
  }

  async resume(): Promise<void> {
    const response = await this.#arena.post(`${this.route}/resume`, {});
    if (!response.ok) throw new Error(await response.text());
  }
}
