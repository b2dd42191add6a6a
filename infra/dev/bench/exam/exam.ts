import { range } from 'es-toolkit';
import { seededRandom } from '#kit';
import { Solver } from '../../../../services/analyst/admin.ts';
import { rounded } from '../measure/figures.ts';
import { familiesOf } from './families.ts';
import { callsNeeded, examCurve, playRounds, ratingsOf, roundRobinCurve } from './measure.ts';

const MISORDERED_SHARE = 0.03;
/** The exam should need at most one in this many of a round robin's calls. */
const TARGET_SAVING = 5;
const TABLE_BITS = 18;
/** How many times the round robin that gives the true order goes through the openings. */
const TRUTH_PASSES = 3;

/** Measures the calls that a round robin and an exam need to order each family. Says whether all meet the target. */
export async function benchExam(): Promise<boolean> {
  const rows = Object.entries(familiesOf(new Solver(TABLE_BITS))).map(([family, players]) => {
    const random = seededRandom(1);
    const rounds = playRounds(players, random);
    // The true order comes from other games than those that are sampled, or the round robin would share its luck.
    const truth = ratingsOf(range(TRUTH_PASSES).flatMap(() => playRounds(players, random)));
    console.log(`${family}: rated ${truth.map(Math.round).join(', ')}`);
    const curve = examCurve(players, truth, random);
    const games = callsNeeded(roundRobinCurve(rounds, truth, random), MISORDERED_SHARE);
    const exam = callsNeeded(curve, MISORDERED_SHARE);
    return {
      family,
      'round robin calls': games && Math.round(games),
      'exam calls': exam && Math.round(exam),
      'times fewer': games && exam && rounded(games / exam),
      '% misordered at 200': rounded(100 * (curve.find(({ calls }) => calls === 200)?.misordered ?? 0)),
    };
  });
  console.log(
    `Calls to each player for under ${100 * MISORDERED_SHARE}% of pairs in the wrong order (null: never):`,
  );
  console.table(rows);
  return rows.every((row) => (row['times fewer'] ?? 0) >= TARGET_SAVING);
}
