import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorNameOf, anchorSchema, parseAnchor, type Rating } from '#contracts';
import { anchoredLeaderboardOf, leaderboardOf, type Meeting } from './leaderboard.ts';
import { EMPTY_TALLY } from './tally.ts';

const AGENTS: Record<string, string> = {
  aaaaaaaaaaaa: 'minimax',
  bbbbbbbbbbbb: 'bob',
  cccccccccccc: 'cy',
  dddddddddddd: 'newcomer',
  eeeeeeeeeeee: 'eve',
  '111111111111': 'eve',
  '111111111111 m=2:b': 'eve',
};
const [MINIMAX, BOB, CY, NEWCOMER, ...EVES] = Object.keys(AGENTS) as [
  string,
  string,
  string,
  string,
  ...string[],
];
const TALLIES = new Map(
  Object.entries(AGENTS).map(([player, agent]) => [
    player,
    { ...EMPTY_TALLY, games: 1, appearances: [{ agent, kind: 'api' as const, games: 1, when: '' }] },
  ]),
);

/** Twenty games on each side, of which `a` wins these many as X and as O. */
function pairing(a: string, b: string, asX: number, asO: number): Meeting[] {
  const results = (X: number) => ({ X, O: 20 - X, draw: 0, distinct: 20, variance: 20 });
  return [
    { player_a: a, player_b: b, results: results(asX) },
    { player_a: b, player_b: a, results: results(20 - asO) },
  ];
}

const PUBLISHED = [
  ...pairing(MINIMAX, BOB, 17, 13),
  ...pairing(MINIMAX, CY, 20, 18),
  ...pairing(BOB, CY, 15, 11),
];
const answer = (meetings: Meeting[], anchor: string) =>
  anchoredLeaderboardOf(meetings, TALLIES, parseAnchor(anchor)!);

function table(meetings: Meeting[], anchor = 'minimax=1500') {
  const rows = answer(meetings, anchor);
  return rows.ok ? rows.value : expect.fail(rows.problem.detail);
}

const published = (rows: Rating[]) =>
  rows
    .filter(({ agent }) => agent !== 'newcomer')
    .map(({ agent, rating, low, high, first_move_advantage }) => [
      agent,
      rating,
      low,
      high,
      first_move_advantage,
    ]);

test('an anchor shifts a round robin, and the intervals become those of the difference from it', () => {
  const [plain, anchored] = [leaderboardOf(PUBLISHED, TALLIES), table(PUBLISHED, 'minimax=1000')];
  expect(anchored[0]).toMatchObject({ rating: 1000, low: 1000, high: 1000, is_anchor: true });
  expect(anchored[1]).toMatchObject({ anchored_to: 'minimax', is_anchor: false });
  expect(anchored[1]!.low).toBeCloseTo(1000 - plain[0]!.lead_high!, 0);
  expect(anchored[1]!.high).toBeCloseTo(1000 - plain[0]!.lead_low!, 0);
  const leads = (rows: Rating[]) => rows.map(({ lead, lead_low, lead_high }) => [lead, lead_low, lead_high]);
  expect(leads(anchored)).toEqual(leads(plain));
  expect(leads(plain).at(-1)).toEqual([null, null, null]);
});

test("a newcomer that plays only the anchor moves nobody else's numbers, whatever its results on either side", () => {
  const wins = fc.integer({ min: 0, max: 20 });
  fc.assert(
    fc.property(wins, wins, (asX, asO) => {
      const after = table([...PUBLISHED, ...pairing(NEWCOMER, MINIMAX, asX, asO)]);
      expect(after).toHaveLength(4);
      expect(published(after)).toEqual(published(table(PUBLISHED)));
    }),
    {
      seed: 16,
      examples: [
        [20, 0],
        [20, 20],
        [0, 0],
      ],
    },
  );
});

test('games against the other players are evidence about them, and do move them', () => {
  const more = [...pairing(NEWCOMER, MINIMAX, 10, 10), ...pairing(NEWCOMER, BOB, 2, 2)];
  const bobIn = (meetings: Meeting[]) => table(meetings).find(({ agent }) => agent === 'bob')!.rating;
  expect(bobIn([...PUBLISHED, ...more])).toBeGreaterThan(bobIn(PUBLISHED) + 50);
});

test('a group that has never met the anchor stays centred, and its rows say so', () => {
  const meetings = [...PUBLISHED, ...pairing(NEWCOMER, EVES[0]!, 15, 15)];
  const rows = table(meetings, 'newcomer=0');
  expect(rows.slice(0, 3)).toEqual(leaderboardOf(PUBLISHED, TALLIES));
  expect(rows.slice(3)).toMatchObject([
    { group: 2, rating: 0, is_anchor: true },
    { group: 2, anchored_to: 'newcomer' },
  ]);
});

test('an unknown or ambiguous anchor is refused with the names that work', () => {
  const meetings = EVES.flatMap((eve) => pairing(MINIMAX, eve, 15, 15));
  expect(answer(meetings, 'bob=1500')).toMatchObject({
    problem: { status: 404, detail: expect.stringMatching(/"bob" cannot be the anchor.*has: minimax, /) },
  });
  expect(answer(meetings, 'eve=1500')).toMatchObject({
    problem: { status: 400, detail: expect.stringMatching(/several versions.*eve@eeeeeeeeeeee/) },
  });
  const rows = table(meetings, 'eve@eee=1500');
  for (const row of rows) {
    const anchor = table(meetings, `${anchorNameOf(row, rows)}=-7.5`).filter(({ is_anchor }) => is_anchor);
    expect(anchor).toMatchObject([{ config_id: row.config_id, model: row.model, rating: -7.5 }]);
  }
});

test.each([
  '',
  'minimax',
  'minimax=',
  '=1500',
  'minimax=high',
  'minimax=1e999',
  'minimax=10001',
  'a b=1',
  'a=1,b=2',
])('the anchor "%s" is malformed', (text) =>
  expect(anchorSchema.safeParse(text).error?.message).toContain('such as minimax=1500'),
);
