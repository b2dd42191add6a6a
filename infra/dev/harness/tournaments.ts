import { expect } from 'vitest';
import {
  type MatchSummary,
  type TournamentRequest,
  type TournamentView,
  tournamentCreatedSchema,
} from '#contracts';
import type { Arena } from './arena.ts';

const PATIENCE_MS = 240_000;

/** One tournament, over the HTTP API. */
export class Tournament {
  readonly #arena: Arena;
  readonly id: string;

  constructor(arena: Arena, id: string) {
    this.#arena = arena;
    this.id = id;
  }

  static async start(arena: Arena, request: TournamentRequest): Promise<Tournament> {
    const response = await arena.post('/api/tournaments', request);
    if (!response.ok) throw new Error(await response.text());
    return new Tournament(arena, tournamentCreatedSchema.parse(await response.json()).tournament_id);
  }

  view(): Promise<TournamentView> {
    return this.#arena.json(`/api/tournaments/${this.id}`);
  }

  async until(expected: object): Promise<TournamentView> {
    await expect.poll(() => this.view(), { timeout: PATIENCE_MS, interval: 250 }).toMatchObject(expected);
    return this.view();
  }

  async steer(action: 'pause' | 'resume' | 'cancel', limits?: object): Promise<unknown> {
    return (await this.#arena.post(`/api/tournaments/${this.id}/${action}`, limits)).json();
  }

  matches(): Promise<MatchSummary[]> {
    return this.#arena.json(`/api/history?tournament=${this.id}&limit=500`);
  }
}
