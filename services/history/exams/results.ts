/** Turns the agents' running totals into an exam's results. */
import { groupBy, orderBy, range, uniq } from 'es-toolkit';
import {
  chanceOf,
  type Examinee,
  type ExamPosition,
  type ExamResult,
  type ExamScore,
  type Gap,
  gapOfTotals,
  type LevelTotals,
  MAX_LEVEL,
  scoreOfTotals,
  type Theme,
  themeSchema,
} from '#contracts';
import { EMPTY_EXAM_TALLY, type ExamTally, pointAt } from './tally.ts';

export type TalliedExaminee = Examinee & { tally: ExamTally };
export type NumberedPosition = ExamPosition & { number: number };

/** The positions of one level and theme. */
interface Cell {
  level: number;
  theme: Theme;
  positions: { number: number; weight: number }[];
}

type CellTotals = LevelTotals & { theme: Theme };

/** Best first. An agent with no answer yet comes last. */
export function resultsOf(
  entrants: readonly TalliedExaminee[],
  positions: readonly NumberedPosition[],
): ExamResult[] {
  const cells = cellsOf(positions);
  const scored = entrants.map((entrant) => {
    const totals = totalsOf(cells, (number) => pointAt(entrant.tally, number));
    return { entrant, totals, overall: scoreOfTotals(totals) };
  });
  const ranked = orderBy(scored, [({ overall }) => overall.score ?? -Infinity], ['desc']);
  return ranked.map(({ entrant, totals, overall }, rank) => ({
    ...figuresOf(entrant),
    ...overall,
    gap_to_next: gapBetween(cells, entrant.tally, ranked[rank + 1]?.entrant.tally ?? EMPTY_EXAM_TALLY),
    by_level: uniq(totals.map(({ level }) => level)).map((level) => ({
      level,
      ...scoreOfTotals(totals.filter((cell) => cell.level === level)),
    })),
    by_theme: themeSchema.options
      .map((theme) => ({ theme, ...scoreOfTotals(totals.filter((cell) => cell.theme === theme)) }))
      .filter(({ answered }) => answered > 0),
    by_level_and_theme: totals.map((cell) => ({
      level: cell.level,
      theme: cell.theme,
      ...scoreOfTotals([cell]),
    })),
  }));
}

/** In the order of the levels, and then of the themes. */
function cellsOf(positions: readonly NumberedPosition[]): Cell[] {
  const groups = groupBy(positions, ({ level, theme }) => `${level} ${theme}`);
  return range(1, MAX_LEVEL + 1).flatMap((level) =>
    themeSchema.options.map((theme) => ({
      level,
      theme,
      positions: (groups[`${level} ${theme}`] ?? []).map((each) => ({
        number: each.number,
        weight: 1 - chanceOf(each),
      })),
    })),
  );
}

/** Adds up each cell's positions that have a value. Cells that have none are left out. */
function totalsOf(cells: readonly Cell[], valueAt: (number: number) => number | null): CellTotals[] {
  return cells.flatMap(({ level, theme, positions }) => {
    const totals = { level, theme, count: 0, ones: 0, minusOnes: 0, weight: 0 };
    for (const { number, weight } of positions) {
      const value = valueAt(number);
      if (value === null) continue;
      totals.count++;
      totals.weight += weight;
      if (value !== 0) totals[value > 0 ? 'ones' : 'minusOnes']++;
    }
    return totals.count > 0 ? totals : [];
  });
}

function gapBetween(cells: readonly Cell[], a: ExamTally, b: ExamTally): Gap | null {
  return gapOfTotals(
    totalsOf(cells, (number) => {
      const [own, other] = [pointAt(a, number), pointAt(b, number)];
      return own === null || other === null ? null : own - other;
    }),
  );
}

type Figures = Omit<ExamResult, keyof ExamScore | 'gap_to_next' | `by_${string}`>;

function figuresOf({ id, config_id, spend, tally }: TalliedExaminee): Figures {
  const { answered, outcomes, models, reused, calls, tokens, answersSpend } = tally;
  const rateOf = (count: number): number | null => (answered > 0 ? count / answered : null);
  return {
    agent: id,
    config_id,
    models,
    mixed_models: models.length > 1,
    outcomes,
    illegal_rate: rateOf(outcomes.illegal),
    unreadable_rate: rateOf(outcomes.unreadable),
    token_limit_rate: rateOf(outcomes.cut_off),
    reused,
    calls,
    tokens,
    spend,
    answers_spend: answersSpend,
  };
}
