import { expect, test } from 'vitest';
import { UNRATED_REASONS } from '#contracts';
import type { LiveMatch } from '../live/live-match.ts';
import { rematchSettingsOf } from './rematch.ts';

const ROSTER = ['ada', 'bob'].map((id) => ({ id, timeout_ms: 60_000 }));
const MATCH = {
  agent_a: 'ada',
  agent_b: 'bob',
  tournament_id: null,
  opening: [],
  rated: false,
  timeoutMsByPlayer: { X: 60_000, O: 60_000 },
};

test.each([
  ['a rated match', { rated: true }, {}],
  ['a cancelled one', { unrated_reason: UNRATED_REASONS.cancelled }, { opening: [] }],
  ['one started as unrated', { unrated_reason: UNRATED_REASONS.asked }, { opening: [], rated: false }],
  [
    'one lost on its own clock at once',
    { timeoutMsByPlayer: { X: 100 } },
    { opening: [], move_timeout_ms: 100 },
  ],
  ["a tournament's", { rated: true, tournament_id: 't', opening: [3, 3] }, { opening: [3, 3] }],
])('the rematch of %s', (_, played, terms) => {
  expect(rematchSettingsOf({ ...MATCH, ...played } as unknown as LiveMatch, ROSTER)).toEqual(terms);
});
