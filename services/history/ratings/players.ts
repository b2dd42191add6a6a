/** A rated player is a configuration plus the model that answered, since a provider can point an alias at a new model. */
import { type Call, isReply, MAX_MODEL_CHARACTERS } from '../calls.ts';

export interface RatedPlayer {
  config_id: string;
  model: string | null;
}

export function playerKeyOf({ config_id, model }: RatedPlayer): string {
  return model ? `${config_id} ${model}` : config_id;
}

export function parsePlayerKey(key: string): RatedPlayer {
  const [config_id = '', ...words] = key.split(' ');
  return { config_id, model: words.join(' ') || null };
}

/** The model that gave one side's replies. If several did, their names are joined, which makes a separate player. */
export function answeringModelOf(calls: readonly Call[]): string | null {
  const models = new Set(calls.filter(isReply).flatMap(({ model }) => model || []));
  return modelNameOf([...models].sort().join(', '));
}

/** Makes a model's name safe to store: bounded in length, and without NUL, which Postgres refuses in text. */
export function modelNameOf(name: unknown): string | null {
  if (typeof name !== 'string' || name === '') return null;
  return name.slice(0, MAX_MODEL_CHARACTERS).replaceAll('\0', '\uFFFD');
}
