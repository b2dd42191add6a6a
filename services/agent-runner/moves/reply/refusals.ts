import { COLUMNS, type Reading } from '#contracts';

const LAST_COLUMN = COLUMNS - 1;

/** Why a reply was rejected. Spectators see these messages too, so none of them quotes the reply. */
export const REFUSALS = {
  empty: 'The reply has no answer in it.',
  no_choice: 'The reply does not state a column number as its choice.',
  several: 'The reply names several columns and does not choose between them.',
  off_board: `The reply chooses a column that is not on the board, whose columns are numbered 0-${LAST_COLUMN}.`,
  cut_off: 'The reply is cut off in mid-thought, before it settles on a column.',
  withdrawn: 'The reply casts doubt on its own choice and does not state a new one.',
  numbering: 'The reply does not make clear that it counts columns from 0, starting at the left.',
} as const;

export type Refusal = keyof typeof REFUSALS;

export function refuse(refusal: Refusal): Reading {
  return { fault: { kind: 'invalid_reply', message: REFUSALS[refusal] } };
}
