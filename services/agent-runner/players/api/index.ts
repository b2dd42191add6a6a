/** A model behind an HTTP API as a player: one prompt, no tools, no history. */
import type { Endpoint } from '../../models/endpoint.ts';
import { type Key, keyProblem } from '../../models/key.ts';
import type { ModelSettings } from '../../models/settings.ts';
import type { Player } from '../player.ts';

export interface ApiSettings {
  settings: ModelSettings;
  endpoint: Endpoint;
  key: Key;
  redact(text: string): string;
}

// Loaded late, since the SDK is slow to load and most runners have no use for it.
const loadSdk = (): Promise<typeof import('./generate.ts')> => import('./generate.ts');

export function apiPlayer(api: ApiSettings, hostEnv: NodeJS.ProcessEnv): Player {
  return {
    prepare: async () => void (await loadSdk()),
    ask: async (question) => (await loadSdk()).generate(api, hostEnv, question),
    diagnose: async () => keyProblem(api.key),
  };
}
