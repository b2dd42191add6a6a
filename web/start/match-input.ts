/** Parses the fields of the new-match form. An empty field gives undefined. */
import { accept, moveTimeoutMsSchema, type Result, refuse, whyUnplayable } from '#contracts';

const FAVOURITES = ['minimax', 'random'];

/** The two agents that the form preselects: `a` and `b` if they can play, and otherwise free built-in bots. */
export function pairingOf(playable: readonly string[], a?: string, b?: string): [string, string] | null {
  const canPlay = (id?: string): id is string => id !== undefined && playable.includes(id);
  const first = [a, ...FAVOURITES, ...playable].find(canPlay);
  if (first === undefined) return null;
  const others = [...FAVOURITES, ...playable].filter((id) => id !== first);
  return [first, [b, ...others].find(canPlay) ?? first];
}

export function readOpening(text: string): Result<number[] | undefined> {
  const digits = text.replace(/[\s,]/g, '');
  if (digits === '') return accept(undefined);
  if (!/^[0-6]+$/.test(digits)) return refuse(400, 'Write columns from 0 to 6, such as 3 3 4.');
  const moves = [...digits].map(Number);
  const why = whyUnplayable(moves);
  return why ? refuse(400, `Not playable: ${why}.`) : accept(moves);
}

export function readTimeoutMs(seconds: string): Result<number | undefined> {
  if (seconds.trim() === '') return accept(undefined);
  const { data } = moveTimeoutMsSchema.safeParse(Math.round(Number(seconds) * 1000));
  return data === undefined ? refuse(400, 'Give a number of seconds from 0.1 to 3600.') : accept(data);
}
