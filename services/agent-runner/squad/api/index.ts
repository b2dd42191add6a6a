/** A model behind an HTTP API as a squad's engine. */
import type { Price } from '#contracts';
import { keyProblem } from '../../models/key.ts';
import type { ApiSettings } from '../../players/api/index.ts';
import type { Engine } from '../turn.ts';

export interface ApiModel extends ApiSettings {
  price: Price | null;
  /** A call that takes longer is taken for an outage. */
  callTimeoutMs: number;
  hostEnv: NodeJS.ProcessEnv;
}

export function apiEngine(model: ApiModel): Engine {
  return {
    kind: 'api',
    model: model.settings.model,
    hasPrice: model.price !== null,
    diagnose: async () => keyProblem(model.key),
    // Loaded late, since the AI SDK is slow to load and most runners have no use for it.
    run: async (turn) => (await import('./converse.ts')).converse(model, turn),
  };
}
