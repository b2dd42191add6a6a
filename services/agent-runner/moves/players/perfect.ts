import { BEST_COLUMNS } from '#contracts';
import { ask, type Bus, errorOf, pickFrom } from '#kit';
import { randomFor } from '../bots/simple.ts';
import type { Player, Response } from './player.ts';

/** Plays one of the analyst's best columns. If the analyst is down, `ask` throws and the job is retried. */
export function perfectPlayer(bus: Bus, hasAnalyst: boolean): Player {
  return {
    async ask({ moves, seed, signal }): Promise<Response> {
      const best = await ask(bus, BEST_COLUMNS, { moves: [...moves] }, signal);
      if (!best.ok) throw errorOf(best.problem);
      return { reply: String(pickFrom(best.value, randomFor(moves, seed))) };
    },
    diagnose: async () => (hasAnalyst ? null : 'It needs the analyst service. Start Agora with it.'),
  };
}
