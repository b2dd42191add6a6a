/** The engine on the Claude Agent SDK. The SDK is large, so a runner loads it only when a turn needs it. */
import type { Price, TurnEnd } from '#contracts';
import type { Engine, Turn } from '../turn.ts';
import { accessOf } from './access.ts';
import { listPriceOf } from './prices.ts';
import { programProblem } from './program.ts';
import { MAX_SILENCE_MS } from './upstream.ts';

export interface SdkSettings {
  model: string;
  price: Price | null;
  /** The role's own variables, which go before the host's. */
  env: Record<string, string>;
  webSearch: boolean;
  /** Whether the user may expect their `claude` login to work, and so must hear that it does not. */
  detectLogin: boolean;
}

export function sdkEngine(settings: SdkSettings, hostEnv: NodeJS.ProcessEnv): Engine {
  const access = accessOf(settings, hostEnv);

  async function run(turn: Turn): Promise<TurnEnd> {
    if ('problem' in access) return { kind: 'refused', reason: access.problem };
    const { runTurn } = await import('./run.ts');
    try {
      const end = await runTurn({
        turn,
        settings,
        upstream: { access, hostEnv, maxSilenceMs: MAX_SILENCE_MS },
      });
      return turn.signal.aborted && end.kind === 'crashed' ? { kind: 'interrupted' } : end;
    } catch (error) {
      if (turn.signal.aborted) return { kind: 'interrupted' };
      throw error;
    }
  }

  return {
    kind: 'sdk',
    model: settings.model,
    hasPrice: settings.price !== null || listPriceOf(settings.model) !== undefined,
    usesSubscription: !('problem' in access) && access.usesSubscription,
    diagnose: async () => ('problem' in access ? access.problem : programProblem()),
    run,
  };
}
