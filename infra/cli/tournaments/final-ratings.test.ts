import { expect, test, vi } from 'vitest';
import { ApiClient, type Rating } from '#contracts';
import { awaitRatings, missingGamesNote } from './final-ratings.ts';

const TOURNAMENT = { id: 'a-tournament', played: 4, voided: false };

/** The rows of two agents that have played only each other. */
function table(games: number, graded_games: number) {
  return ['ada', 'bob'].map((agent) => ({ agent, games, graded_games }) as Rating);
}

test.each([
  ['stored and graded', ['history', 'analyst'], table(4, 4)],
  ['stored, if the stack has no analyst', ['history'], table(4, 3)],
])('the final table waits until every game is %s', async (_, services, expected) => {
  const api = new ApiClient('');
  vi.spyOn(api, 'get').mockResolvedValue({ services });
  vi.spyOn(api, 'leaderboard')
    .mockResolvedValueOnce(table(3, 3))
    .mockResolvedValueOnce(table(4, 3))
    .mockResolvedValue(table(4, 4));
  expect(await awaitRatings(api, TOURNAMENT)).toEqual(expected);
});

test('a final table that lacks games says how many it has', () => {
  expect(missingGamesNote(TOURNAMENT, table(3, 3))).toContain('rests on 3 of the 4 games');
  expect(missingGamesNote(TOURNAMENT, table(4, 3))).toBeNull();
});
