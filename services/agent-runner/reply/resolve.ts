import { ALL_COLUMNS, type Reading } from '#contracts';
import { type Clause, MAX_CLAUSE_CHARS } from './clauses.ts';
import {
  columnsIn,
  condemns,
  isCorrection,
  isUnfinished,
  keepsLooking,
  namesAnother,
  raisesRival,
} from './doubts.ts';
import { type Refusal, refuse } from './refusals.ts';
import { type Statement, statementsIn } from './statements.ts';
import { STRENGTH } from './wordings.ts';

/** The choice that stands so far. */
type Standing = Omit<Statement, 'rest'> & {
  /** No other column has been named since, so "that" still means this one. */
  isTopic: boolean;
};

/** Follows a reply from its first clause to its last, and gives the choice that it is left with. */
export function resolveChoice(clauses: readonly Clause[]): Reading {
  const standing = clauses.reduce<Standing | null>((before, clause, index) => {
    if (clause.text.length > MAX_CLAUSE_CHARS) return before && withdrawn(before);
    const statements = statementsIn(clause, {
      previous: clauses[index - 1],
      isLast: index === clauses.length - 1,
    });
    const questioned = before && afterRemark(before, clause.text, statements.length > 0);
    return statements.reduce(afterStatement, questioned);
  }, null);
  const choice = verdict(standing, clauses);
  if (typeof choice !== 'number') return refuse(choice);
  const column = ALL_COLUMNS.find((candidate) => Object.is(candidate, choice));
  return column === undefined ? refuse('off_board') : { column };
}

function afterRemark(standing: Standing, text: string, statesChoice: boolean): Standing {
  const { choice, strength, isTopic } = standing;
  if (isCorrection(text)) return withdrawn(standing);
  if (typeof choice !== 'number') return standing;
  if (condemns(text, choice, isTopic)) return withdrawn(standing);
  if (statesChoice) return standing;
  const isOpenAgain = strength === STRENGTH.implied ? keepsLooking : raisesRival;
  if (isOpenAgain(text, choice)) return { ...withdrawn(standing), choice: 'several' };
  return { ...standing, isTopic: isTopic && !namesAnother(text, choice) };
}

function afterStatement(standing: Standing | null, { rest, ...statement }: Statement): Standing {
  const stated = { ...statement, isTopic: true };
  const { choice } = stated;
  if (typeof choice === 'number' && condemns(`${choice} ${rest}`, choice, true)) return withdrawn(stated);
  if (typeof choice === 'number' && raisesRival(rest, choice)) return withdrawn(stated);
  if (!standing || standing.choice === 'withdrawn' || stated.strength > standing.strength) return stated;
  if (standing.choice === choice)
    return { ...standing, isBare: standing.isBare || stated.isBare, isTopic: true };
  // A lone number settles what was left open, but does not overrule a choice.
  const isSettled = stated.isBare && typeof standing.choice !== 'number' && !standing.isBare;
  return isSettled ? stated : { ...standing, choice: 'several', isBare: true };
}

function withdrawn(standing: Standing): Standing {
  return { ...standing, choice: 'withdrawn', strength: STRENGTH.implied, isBare: false };
}

function verdict(standing: Standing | null, clauses: readonly Clause[]): number | Refusal {
  const isFirm = standing !== null && (standing.isBare || standing.strength === STRENGTH.final);
  if (!isFirm && isUnfinished(clauses.at(-1)?.text ?? '')) return 'cut_off';
  if (!standing) return countColumnsNamed(clauses) > 1 ? 'several' : 'no_choice';
  const mentions = (base: string): boolean => clauses.some(({ text }) => text.includes(base));
  if (mentions('1-based') && !(isFirm && mentions('0-based'))) return 'numbering';
  return standing.choice;
}

function countColumnsNamed(clauses: readonly Clause[]): number {
  const named = clauses
    .filter(({ text }) => text.length <= MAX_CLAUSE_CHARS && /column|^\d /.test(text))
    .flatMap(({ text }) => columnsIn(text));
  return ALL_COLUMNS.filter((column) => named.includes(column)).length;
}
