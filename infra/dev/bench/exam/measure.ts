/** Ranks simulated players by a round robin and by an exam, and counts the pairs that each puts in the wrong order. */
import { mean, range, sortBy, sum, sumBy } from 'es-toolkit';
import { type ExamPosition, LATEST_BANK_VERSION, type Moves, openColumns } from '#contracts';
import type { Random } from '#kit';
import { openingAt, positionAt } from '../../../../services/game-engine/admin.ts';
import { type Encounter, rate } from '../../../../services/history/admin.ts';
import { Grid } from './grid.ts';

export type SimulatedPlayer = (moves: Moves, random: Random) => number;

/** The share of pairs in the wrong order, for a number of calls to each player. */
export interface Point {
  calls: number;
  misordered: number;
}

/** Every pairing's two games from one opening. */
interface Round {
  games: Encounter[];
  calls: number;
}

/** All the openings of four discs, which are the ones that a tournament plays first. */
const OPENINGS = 101;
const ROUND_COUNTS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];
const EXAM_LENGTHS = [10, 20, 30, 40, 60, 80, 100, 140, 200, 280, 400, 600];
const TRIALS = 200;

/** Plays a long round robin, in which every pairing plays each opening from both sides. */
export function playRounds(players: readonly SimulatedPlayer[], random: Random): Round[] {
  const seats = players.map((play, index) => ({ play, name: String(index) }));
  const pairings = seats.flatMap((x) => seats.filter((o) => o !== x).map((o) => ({ x, o })));
  return range(OPENINGS).map((index) => {
    const opening = openingAt(1, index);
    const games = pairings.map(({ x, o }) => ({
      x: x.name,
      o: o.name,
      games: 1,
      ...playGame(x.play, o.play, opening, random),
    }));
    return { games, calls: sumBy(games, ({ calls }) => calls) / players.length };
  });
}

function playGame(
  x: SimulatedPlayer,
  o: SimulatedPlayer,
  opening: Moves,
  random: Random,
): { pointsOfX: number; calls: number } {
  const grid = new Grid(opening);
  let winner = 0;
  while (winner === 0 && !grid.isFull) {
    const column = (grid.mover === 1 ? x : o)(grid.moves, random);
    if (grid.wins(column)) winner = grid.mover;
    grid.play(column);
  }
  return { pointsOfX: (1 + winner) / 2, calls: grid.moves.length - opening.length };
}

/** Agora's ratings from these rounds, in the order of the players. */
export function ratingsOf(rounds: readonly Round[]): number[] {
  const encounters = (rounds[0]?.games ?? []).map(({ x, o }, index) => ({
    x,
    o,
    games: rounds.length,
    pointsOfX: sumBy(rounds, ({ games }) => games[index]?.pointsOfX ?? 0),
  }));
  const strengths = rate(encounters).flatMap((group) => group.strengths);
  return sortBy(strengths, [({ player }) => Number(player)]).map(({ rating }) => rating);
}

/** Each trial is a short round robin, made of a random sample of the rounds. */
export function roundRobinCurve(rounds: readonly Round[], truth: number[], random: Random): Point[] {
  const samples = range(TRIALS).map(() =>
    sortBy(
      rounds.map((round) => ({ round, order: random() })),
      ['order'],
    ).map(({ round }) => round),
  );
  return ROUND_COUNTS.map((count) => ({
    calls: count * mean(rounds.map(({ calls }) => calls)),
    misordered: mean(samples.map((sample) => misordered(ratingsOf(sample.slice(0, count)), truth))),
  }));
}

/** Each trial is the exam of one seed. A player answers a position once, as Agora reuses answers too. */
export function examCurve(players: readonly SimulatedPlayer[], truth: number[], random: Random): Point[] {
  const known = new Map<ExamPosition, number[]>();
  const pointsFor = (position: ExamPosition): number[] => {
    const { moves, best_columns } = position;
    const chance = best_columns.length / openColumns(moves).length;
    const points =
      known.get(position) ??
      players.map((play) => Number(best_columns.includes(play(moves, random))) - chance);
    known.set(position, points);
    return points;
  };
  const exams = range(TRIALS).map((seed) =>
    range(Math.max(...EXAM_LENGTHS)).map((number) =>
      pointsFor(positionAt(LATEST_BANK_VERSION, seed, number)),
    ),
  );
  const totalsOf = (answers: number[][]): number[] =>
    players.map((_, player) => sumBy(answers, (points) => points[player] ?? 0));
  return EXAM_LENGTHS.map((calls) => ({
    calls,
    misordered: mean(exams.map((exam) => misordered(totalsOf(exam.slice(0, calls)), truth))),
  }));
}

/** The share of pairs that `figures` orders against `truth`. A tie counts as half. */
function misordered(figures: readonly number[], truth: readonly number[]): number {
  const order = sortBy(
    figures.map((figure, player) => ({ figure, strength: truth[player] ?? 0 })),
    ['strength'],
  ).map(({ figure }) => figure);
  const errors = order.flatMap((weaker, place) =>
    order
      .slice(place + 1)
      .map((stronger) => (Math.abs(weaker - stronger) < 1e-6 ? 0.5 : Number(weaker > stronger))),
  );
  return sum(errors) / errors.length;
}

/** The calls from which the curve stays under `share`, interpolated on a log scale. Null if it ends above. */
export function callsNeeded(curve: readonly Point[], share: number): number | null {
  const index = curve.findLastIndex((point) => point.misordered >= share);
  const [above, below] = [curve[index], curve[index + 1]];
  if (!above || !below) return below?.calls ?? null;
  const part = (above.misordered - share) / (above.misordered - below.misordered);
  return above.calls * (below.calls / above.calls) ** part;
}
