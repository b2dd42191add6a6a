/** Seeded simulations with a known truth. docs/reference/ratings.md quotes the figures, which the snapshots hold. */
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { accuracyOf, choicesOf } from './accuracy.ts';
import { rateAgainst } from './anchoring.ts';
import { type Encounter, type Group, MEAN_RATING, rate } from './bradley-terry.ts';
import { encounterOf } from './leaderboard.ts';
import { type GameResult, repeatedResults } from './repeats.ts';
import { addCounts } from './tally.ts';

const TRIALS = 500;
const FIRST_MOVE_ELO = 100;

/** Park and Miller's generator, seeded by a name. */
function randomFrom(name: string) {
  let state = createHash('sha256').update(name).digest().readUIntBE(0, 3) + 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** `draws` is the share of draws between equals. They thin out as a game gets lopsided. */
const DESIGNS = [
  { format: 'round robin', players: 2, pairs: 10, spread: 200, draws: 0 },
  { format: 'round robin', players: 4, pairs: 2, spread: 400, draws: 0 },
  { format: 'round robin', players: 6, pairs: 5, spread: 400, draws: 0.1 },
  { format: 'round robin', players: 6, pairs: 20, spread: 100, draws: 0.1 },
  { format: 'round robin', players: 6, pairs: 20, spread: 400, draws: 0.3 },
  { format: 'round robin', players: 4, pairs: 20, spread: 1200, draws: 0.1 },
  { format: 'round robin', players: 6, pairs: 200, spread: 800, draws: 0.1 },
  { format: 'round robin', players: 12, pairs: 3, spread: 1000, draws: 0.1 },
  { format: 'gauntlet', players: 6, pairs: 5, spread: 400, draws: 0.1 },
  { format: 'gauntlet', players: 6, pairs: 50, spread: 1000, draws: 0.1 },
];

function playSeries(games: number, lead: number, draws: number, random: () => number) {
  const expected = 1 / (1 + 10 ** (-lead / 400));
  const drawn = draws * 4 * expected * (1 - expected);
  let points = 0;
  for (let game = 0; game < games; game++) {
    const roll = random();
    points += roll < drawn ? 0.5 : Number(roll < expected + drawn / 2);
  }
  return points;
}

/** Whether each interval of one simulated tournament holds the truth. */
type Check = (encounters: Encounter[], truth: number[]) => boolean[];

const ratingsHold: Check = (encounters, truth) => {
  const mean = truth.reduce((sum, elo) => sum + elo) / truth.length;
  return rate(encounters)[0]!.strengths.map(({ player, low, high }) => {
    const rating = MEAN_RATING + truth[Number(player)]! - mean;
    return low <= rating && rating <= high;
  });
};

function leadsHold({ strengths }: Group, truth: number[]) {
  return strengths.slice(1).map((next, place) => {
    const { player, lead } = strengths[place]!;
    const gap = truth[Number(player)]! - truth[Number(next.player)]!;
    return lead!.low <= gap && gap <= lead!.high;
  });
}

const anchoredRatingsHold: Check = (encounters, truth) =>
  rateAgainst('0', truth[0]!, encounters)
    .strengths.filter(({ player }) => player !== '0')
    .map(({ player, low, high }) => low <= truth[Number(player)]! && truth[Number(player)]! <= high);

function coverage(design: (typeof DESIGNS)[number], check: Check) {
  const { format, players, pairs, spread, draws } = design;
  const random = randomFrom(JSON.stringify(design));
  const held: boolean[] = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const truth = Array.from({ length: players }, () => random() * spread);
    const encounters = truth.flatMap((eloOfX, x) =>
      truth.flatMap((eloOfO, o): Encounter[] => {
        if (x === o || (format === 'gauntlet' && x > 0 && o > 0)) return [];
        const pointsOfX = playSeries(pairs, eloOfX - eloOfO + FIRST_MOVE_ELO, draws, random);
        return [{ x: String(x), o: String(o), games: pairs, pointsOfX }];
      }),
    );
    held.push(...check(encounters, truth));
  }
  return (100 * held.filter(Boolean).length) / held.length;
}

/**
 * Half of the players are odd. With `forfeits` they lose that share of their games at their first move. With
 * `repertoire` they are deterministic enough that two of them have only so many games, the first ones most often.
 */
const ODD_DESIGNS = [
  { players: 2, pairs: 20, forfeits: 0.5, repertoire: 0 },
  { players: 6, pairs: 20, forfeits: 0.3, repertoire: 0 },
  { players: 6, pairs: 20, forfeits: 0, repertoire: 1 },
  { players: 6, pairs: 100, forfeits: 0, repertoire: 4 },
  { players: 8, pairs: 20, forfeits: 0.2, repertoire: 3 },
];

/** The truth is the rating that endless independent games would give, forfeits included. */
function oddCoverage(design: (typeof ODD_DESIGNS)[number]) {
  const { players, pairs, forfeits, repertoire } = design;
  const random = randomFrom(JSON.stringify(design));
  const places = [...Array(players).keys()];
  const sides = places.flatMap((x) => places.filter((o) => o !== x).map((o) => [x, o] as const));
  let covered = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const elo = places.map(() => random() * 400);
    const meetings = sides.map(([x, o]) => {
      const onBoard = 1 / (1 + 10 ** (-(elo[x]! - elo[o]! + FIRST_MOVE_ELO) / 400));
      const [byX, byO] = [forfeits * (x % 2), forfeits * (o % 2)];
      const games = new Map<string, GameResult & { copies: number }>();
      for (let played = 0; played < pairs; played++) {
        const forfeitTo = random() < byX ? 'O' : random() < byO ? 'X' : null;
        const key =
          forfeitTo ?? String(repertoire && x % 2 && o % 2 ? Math.floor(random() ** 2 * repertoire) : played);
        const game = games.get(key) ?? {
          winner: forfeitTo ?? (random() < onBoard ? 'X' : 'O'),
          isEarlyForfeit: forfeitTo !== null,
          copies: 0,
        };
        games.set(key, { ...game, copies: game.copies + 1 });
      }
      const results = [...games.values()].map((game) => repeatedResults(game, game.copies)).reduce(addCounts);
      const seen = encounterOf({ player_a: String(x), player_b: String(o), results });
      const expected = (1 - byX) * (byO + (1 - byO) * onBoard);
      return { seen, endless: { x: seen.x, o: seen.o, games: 1e6, pointsOfX: 1e6 * expected } };
    });
    const truth = rate(meetings.map(({ endless }) => endless))[0]!.strengths;
    for (const { player, low, high } of rate(meetings.map(({ seen }) => seen))[0]!.strengths) {
      const { rating } = truth.find((each) => each.player === player)!;
      covered += Number(low <= rating && rating <= high);
    }
  }
  return (100 * covered) / (TRIALS * players);
}

/** Each game has a form of its own, up to `swing` from the truth, which ties its moves together. */
function accuracyCoverage(games: number, truth: number, swing: number) {
  const random = randomFrom(`${games} ${truth} ${swing}`);
  let covered = 0;
  for (let trial = 0; trial < 4 * TRIALS; trial++) {
    const choices = Array.from({ length: games }, () => {
      const form = truth + swing * (2 * random() - 1);
      const moves = Array.from({ length: 1 + Math.floor(random() * 12) }, () => random() < form);
      return choicesOf(moves.map((isBest) => ({ grade: isBest ? 'best' : 'blunder', mattered: true })));
    });
    const { low, high } = accuracyOf(choices.reduce(addCounts))!;
    covered += Number(low <= truth && truth <= high);
  }
  return (100 * covered) / (4 * TRIALS);
}

function expectHonest(coverages: number[]) {
  expect(coverages.filter((percent) => percent < 90 || percent > 99)).toEqual([]);
}

test('95% intervals cover the true rating in 90 to 99% of cases, in every design', () => {
  const coverages = DESIGNS.map((design) => coverage(design, ratingsHold));
  expect(coverages.map((percent) => percent.toFixed(1)).join(' ')).toMatchInlineSnapshot(
    `"97.6 97.5 96.4 96.3 97.8 97.2 96.1 96.3 97.7 96.6"`,
  );
  expectHonest(coverages);
});

test('so do the intervals of the difference between neighbours, and from an anchor', () => {
  const checks: Check[] = [
    (encounters, truth) => leadsHold(rate(encounters)[0]!, truth),
    anchoredRatingsHold,
    (encounters, truth) => leadsHold(rateAgainst('0', 0, encounters), truth),
  ];
  const coverages = checks.map((check) => DESIGNS.map((design) => coverage(design, check)));
  expect(coverages.map((row) => row.map((percent) => percent.toFixed(1)).join(' '))).toMatchInlineSnapshot(`
    [
      "97.6 98.2 96.8 98.7 97.9 96.6 95.7 96.4 98.4 96.0",
      "97.6 97.4 95.5 96.0 98.4 96.7 96.3 96.3 98.2 97.2",
      "97.6 98.3 96.7 98.7 97.9 96.6 95.7 96.4 98.6 96.7",
    ]
  `);
  expectHonest(coverages.flat());
});

test('they do so too with players that forfeit early, and players that repeat their games', () => {
  const coverages = ODD_DESIGNS.map(oddCoverage);
  expect(coverages.map((percent) => percent.toFixed(1)).join(' ')).toMatchInlineSnapshot(
    `"95.4 95.6 96.1 95.4 95.4"`,
  );
  expectHonest(coverages);
});

test('so do those of accuracy, though the moves of a game hang together', () => {
  const coverages = [
    accuracyCoverage(10, 0.6, 0.4),
    accuracyCoverage(40, 0.6, 0.4),
    accuracyCoverage(40, 0.9, 0.1),
    accuracyCoverage(200, 0.7, 0.3),
  ];
  expect(coverages.map((percent) => percent.toFixed(1)).join(' ')).toMatchInlineSnapshot(
    `"94.7 94.5 95.6 94.8"`,
  );
  expectHonest(coverages);
});
