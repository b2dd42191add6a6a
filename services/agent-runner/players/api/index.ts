/** A model behind an HTTP API as a player: one prompt, no tools, no history. */
import { MAX_REPLY_BYTES, MAX_STDERR_BYTES } from '#contracts';
import type { Endpoint } from '../../models/endpoint.ts';
import { type Key, keyProblem } from '../../models/key.ts';
import type { ModelSettings } from '../../models/settings.ts';
import { firstBytes, lastBytes } from '../../process/index.ts';
import type { Player, Response } from '../player.ts';
import { TOO_LONG } from './fault.ts';

const MAX_MODEL_NAME_BYTES = 200;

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
    ask: async (question) => bounded(await (await loadSdk()).generate(api, hostEnv, question), api.redact),
    diagnose: async () => keyProblem(api.key),
  };
}

/** Redacts before it cuts, since half a key would no longer be recognised. */
export function bounded(response: Response, redact: ApiSettings['redact']): Response {
  const { reply, stderr = '', model, fault } = response;
  return {
    ...response,
    reply: firstBytes(redact(reply), MAX_REPLY_BYTES),
    stderr: lastBytes(redact(stderr), MAX_STDERR_BYTES),
    model: model && firstBytes(redact(model), MAX_MODEL_NAME_BYTES),
    fault: fault ?? (Buffer.byteLength(reply) > MAX_REPLY_BYTES ? TOO_LONG : undefined),
  };
}
