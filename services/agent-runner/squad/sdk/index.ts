import type { Price } from '#contracts';
import type { Engine } from '../turn.ts';

export interface SdkSettings {
  model: string;
  price: Price | null;
  env: Record<string, string>;
  webSearch: boolean;
  detectLogin: boolean;
}

export function sdkEngine(settings: SdkSettings, _hostEnv: NodeJS.ProcessEnv): Engine {
  const problem = 'The engine on the Claude Agent SDK is not written yet.';
  return {
    kind: 'sdk',
    model: settings.model,
    hasPrice: settings.price !== null,
    diagnose: async () => problem,
    run: async () => ({ kind: 'refused', reason: problem }),
  };
}
