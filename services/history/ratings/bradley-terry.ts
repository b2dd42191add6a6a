/**
 * Bradley–Terry with a first-move term: X's expected score is logistic(X's strength − O's + first move). Weak normal priors
 * keep a perfect score finite, and intervals come from the curvature at the fit. docs/reference/ratings.md has the method.
 */
import { CholeskyDecomposition, Matrix } from 'ml-matrix';

export const MEAN_RATING = 1500;
export const Z_95 = 1.959964;

const ELO_PER_LOGIT = 400 / Math.LN10;
const STRENGTH_PRIOR_SD_ELO = 600;
const FIRST_MOVE_PRIOR_SD_ELO = 200;

const MAX_NEWTON_STEPS = 100;
/** The most that one Newton step may change a parameter. With lopsided results, a full step would overshoot. */
const MAX_STEP_LOGITS = 1;
const SETTLED_LOGITS = 1e-7;

/** All the games of two players on given sides. A draw gives X half a point. */
export interface Encounter {
  x: string;
  o: string;
  games: number;
  pointsOfX: number;
  /** The variance of X's points, as a multiple of one game's variance. It equals `games` unless some are identical. */
  variance?: number;
}

interface Interval {
  low: number;
  high: number;
}

interface Strength extends Interval {
  player: string;
  rating: number;
  firstMoveElo: number;
}

/** Players who are linked by games, and so can be compared. */
export interface Group {
  /** The players' ratings, best first, each with its lead over the next. */
  strengths: (Strength & { lead: (Interval & { elo: number }) | null })[];
}

/** The fit of some linked players, on the Elo scale. */
interface Fit {
  firstMoveElo: number;
  /** The player's distance from the mean. */
  eloOf(player: string): number;
  varianceOf(player: string): number;
  /** The variance of the difference between two players. */
  varianceBetween(a: string, b: string): number;
}

/** Rates each group of connected players apart, centred on `MEAN_RATING`, and returns the largest group first. */
export function rate(encounters: readonly Encounter[]): Group[] {
  const sorted = sortedEncounters(encounters);
  return linkedPlayers(sorted)
    .sort((a, b) => b.size - a.size)
    .map((players) => {
      const games = sorted.filter(({ x }) => players.has(x));
      const { eloOf, varianceOf, varianceBetween, firstMoveElo } = fitPlayers([...players], games);
      const strengths = [...players].map((player) => {
        const rating = MEAN_RATING + eloOf(player);
        return { player, rating, ...intervalOf(rating, varianceOf(player)), firstMoveElo };
      });
      return ranked(strengths, varianceBetween);
    });
}

/** Sorts the players, best first, and gives each its lead over the next. */
export function ranked(strengths: readonly Strength[], varianceBetween: Fit['varianceBetween']): Group {
  const sorted = strengths.toSorted((a, b) => b.rating - a.rating);
  return {
    strengths: sorted.map((strength, place) => {
      const next = sorted[place + 1];
      if (!next) return { ...strength, lead: null };
      const elo = strength.rating - next.rating;
      return {
        ...strength,
        lead: { elo, ...intervalOf(elo, varianceBetween(strength.player, next.player)) },
      };
    }),
  };
}

export function intervalOf(estimate: number, variance: number): Interval {
  const margin = Z_95 * Math.sqrt(variance);
  return { low: estimate - margin, high: estimate + margin };
}

/** Sorted, so that not even rounding depends on the order of the games. */
export function sortedEncounters(encounters: readonly Encounter[]): Encounter[] {
  return encounters.toSorted((a, b) => a.x.localeCompare(b.x) || a.o.localeCompare(b.o));
}

export function linkedPlayers(encounters: readonly Pick<Encounter, 'x' | 'o'>[]): Set<string>[] {
  const groupOf = new Map<string, Set<string>>();
  for (const { x, o } of encounters) {
    const group = groupOf.get(x) ?? new Set([x]);
    groupOf.set(x, group);
    if (group.has(o)) continue;
    for (const player of groupOf.get(o) ?? [o]) groupOf.set(player, group.add(player));
  }
  return [...new Set(groupOf.values())];
}

/** An encounter as a row of the design matrix: the parameters that it involves, each with its sign. */
interface Observation extends Encounter {
  terms: [parameter: number, sign: number][];
}

export function fitPlayers(players: string[], encounters: readonly Encounter[]): Fit {
  const firstMove = players.length;
  const observations = encounters.map(
    (encounter): Observation => ({
      ...encounter,
      terms: [
        [players.indexOf(encounter.x), 1],
        [players.indexOf(encounter.o), -1],
        [firstMove, 1],
      ],
    }),
  );
  const priorSds = [...players.map(() => STRENGTH_PRIOR_SD_ELO), FIRST_MOVE_PRIOR_SD_ELO];
  const { logits, covariance } = maximise(
    observations,
    Matrix.diag(priorSds.map((sd) => (ELO_PER_LOGIT / sd) ** 2)),
  );
  const covarianceOf = (a: string, b: string): number =>
    covariance.get(players.indexOf(a), players.indexOf(b)) * ELO_PER_LOGIT ** 2;
  // Variances are capped at the prior's: identical games must not make a rating less certain than no games would.
  const priorVariance = STRENGTH_PRIOR_SD_ELO ** 2;
  return {
    firstMoveElo: logits.get(firstMove, 0) * ELO_PER_LOGIT,
    eloOf: (player) => logits.get(players.indexOf(player), 0) * ELO_PER_LOGIT,
    // Games measure only differences between players, so the prior's variance of the mean is subtracted.
    varianceOf: (player) =>
      Math.min(covarianceOf(player, player), priorVariance) - priorVariance / players.length,
    varianceBetween: (a, b) =>
      Math.min(covarianceOf(a, a) + covarianceOf(b, b) - 2 * covarianceOf(a, b), 2 * priorVariance),
  };
}

/**
 * Newton's method. The log posterior is strictly concave, so it has one maximum. The covariance is the sandwich
 * estimate with identical games as clusters, which without repeats is the inverse of the information.
 */
function maximise(
  observations: Observation[],
  priorPrecision: Matrix,
): { logits: Matrix; covariance: Matrix } {
  const logits = Matrix.zeros(priorPrecision.rows, 1);
  for (let steps = 0; steps < MAX_NEWTON_STEPS; steps++) {
    const gradient = priorPrecision.mmul(logits).neg();
    const information = priorPrecision.clone();
    const gradientVariance = priorPrecision.clone();
    for (const { terms, games, pointsOfX, variance = games } of observations) {
      const lead = terms.reduce((sum, [parameter, sign]) => sum + sign * logits.get(parameter, 0), 0);
      const expected = 1 / (1 + Math.exp(-lead));
      const varianceOfGame = expected * (1 - expected);
      for (const [row, sign] of terms) {
        gradient.set(row, 0, gradient.get(row, 0) + sign * (pointsOfX - games * expected));
        for (const [column, otherSign] of terms) {
          const weight = sign * otherSign * varianceOfGame;
          information.set(row, column, information.get(row, column) + games * weight);
          gradientVariance.set(row, column, gradientVariance.get(row, column) + variance * weight);
        }
      }
    }
    const factors = new CholeskyDecomposition(information);
    const step = factors.solve(gradient);
    const longest = Matrix.abs(step).max();
    if (longest < SETTLED_LOGITS)
      return { logits, covariance: factors.solve(factors.solve(gradientVariance).transpose()) };
    logits.add(step.mul(Math.min(1, MAX_STEP_LOGITS / longest)));
  }
  throw new Error(`The ratings did not settle in ${MAX_NEWTON_STEPS} steps`);
}
