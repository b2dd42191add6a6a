/** Turns the agents' running totals into an exam's results. */
import { groupBy, orderBy, sortBy } from 'es-toolkit';
import {
  type Examinee,
  type ExamPosition,
  type ExamResult,
  type ExamScore,
  gapOf,
  scoreOf,
  themeSchema,
} from '#contracts';
import { type ExamTally, RIGHT, UNANSWERED } from './tally.ts';

export type TalliedExaminee = Examinee & { tally: ExamTally };
export type NumberedPosition = ExamPosition & { number: number };

interface Marked {
  position: ExamPosition;
  outcome: 'right' | 'wrong';
}

/** Best first. An agent with no answer yet comes last. */
export function resultsOf(
  entrants: readonly TalliedExaminee[],
  positions: readonly NumberedPosition[],
): ExamResult[] {
  const inOrder = sortBy(positions, ['level', ({ theme }) => themeSchema.options.indexOf(theme)]);
  const scored = entrants.map((entrant) => {
    const answers = inOrder.flatMap((position): Marked[] => {
      const mark = entrant.tally.marks[position.number] ?? UNANSWERED;
      return mark === UNANSWERED ? [] : [{ position, outcome: mark === RIGHT ? 'right' : 'wrong' }];
    });
    return { entrant, answers, overall: scoreOf(answers) };
  });
  const ranked = orderBy(scored, [({ overall }) => overall.score ?? -Infinity], ['desc']);
  return ranked.map(({ entrant, answers, overall }, rank) => ({
    ...figuresOf(entrant),
    ...overall,
    gap_to_next: gapOf(answers, ranked[rank + 1]?.answers ?? []),
    by_level: scoresBy(answers, ({ level }) => ({ level })),
    by_theme: scoresBy(answers, ({ theme }) => ({ theme })),
    by_level_and_theme: scoresBy(answers, ({ level, theme }) => ({ level, theme })),
  }));
}

function scoresBy<Group extends object>(
  answers: readonly Marked[],
  groupOf: (position: ExamPosition) => Group,
): (Group & ExamScore)[] {
  const groups = groupBy(answers, ({ position }) => Object.values(groupOf(position)).join());
  return Object.values(groups).flatMap((group) =>
    group[0] ? { ...groupOf(group[0].position), ...scoreOf(group) } : [],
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
    unreadable_rate: rateOf(outcomes.unreadable + outcomes.cut_off),
    reused,
    calls,
    tokens,
    spend,
    answers_spend: answersSpend,
  };
}
