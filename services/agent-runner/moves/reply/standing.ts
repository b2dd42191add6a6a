/** Tracks the column that a reply has chosen so far, as later clauses confirm, replace or withdraw that choice. */
import { condemns, isCorrection, isObjection, keepsLooking, namesAnother, raisesRival } from './doubts.ts';
import type { Statement } from './statements.ts';
import { STRENGTH } from './wordings.ts';

export type Standing = Pick<Statement, 'choice' | 'strength' | 'isBare'> & {
  /** No other column has been mentioned since the choice, so "that" or "it" still refers to the chosen column. */
  isTopic: boolean;
  /** At most a correction such as "wait" has followed the choice, so "make that 4" would amend this choice. */
  isLatest: boolean;
  /** Two statements chose different columns. A bare number later in the reply does not resolve the conflict. */
  isContested: boolean;
};

/** Applies the doubts in a clause: a correction, a criticism of the chosen column, or an alternative to it. */
export function afterRemark(before: Standing, text: string, mayRaiseRival: boolean): Standing {
  if (isCorrection(text)) return withdrawn(before);
  const standing = { ...before, isLatest: false };
  const { choice, strength, isTopic } = standing;
  if (typeof choice !== 'number') return standing;
  const isTentative = strength === STRENGTH.implied;
  if (condemns(text, choice, isTopic) || (isTentative && isObjection(text))) return withdrawn(standing);
  const reopens = isTentative ? keepsLooking : raisesRival;
  if (mayRaiseRival && reopens(text, choice)) return { ...withdrawn(standing), choice: 'several' };
  return { ...standing, isTopic: isTopic && !namesAnother(text, choice) };
}

/** Applies a stated choice. A stronger statement replaces a weaker one; otherwise two different columns conflict. */
export function afterStatement(standing: Standing | null, statement: Statement): Standing | null {
  const { choice, strength, isBare, isAmendment, rest } = statement;
  if (isAmendment && !standing?.isLatest) return standing;
  const stated = { choice, strength, isBare, isTopic: true, isLatest: true, isContested: false };
  if (
    typeof choice === 'number' &&
    (condemns(`${choice} ${rest}`, choice, true) || raisesRival(rest, choice))
  ) {
    return withdrawn(stated);
  }
  if (!standing || standing.choice === 'withdrawn' || strength > standing.strength) return stated;
  if (standing.choice === choice) {
    return { ...stated, strength: standing.strength, isBare: isBare || standing.isBare };
  }
  const isSettled = isBare && typeof standing.choice !== 'number' && !standing.isContested;
  return isSettled ? stated : { ...standing, choice: 'several', isLatest: true, isContested: true };
}

export function withdrawn(standing: Standing): Standing {
  return { ...standing, choice: 'withdrawn', strength: STRENGTH.implied, isBare: false, isContested: false };
}
