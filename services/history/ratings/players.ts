/** What is rated is a configuration together with the model that answered for it, since an alias can move. */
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

/** The model behind one side's replies. A game that several models answered is credited to none of them alone. */
export function answeringModelOf(calls: readonly Call[]): string | null {
  const models = new Set(calls.filter(isReply).flatMap(({ model }) => model || []));
  return modelNameOf([...models].sort().join(', '));
}

/** Postgres's text cannot hold a NUL. */
export function modelNameOf(name: unknown): string | null {
  if (typeof name !== 'string' || name === '') return null;
  return name.slice(0, MAX_MODEL_CHARACTERS).replaceAll('\0', '\uFFFD');
}
