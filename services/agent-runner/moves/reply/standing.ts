/** The choice that stands so far, and how each later remark or statement changes it. */
import { condemns, isCorrection, isObjection, keepsLooking, namesAnother, raisesRival } from './doubts.ts';
import type { Statement } from './statements.ts';
import { STRENGTH } from './wordings.ts';

export type Standing = Pick<Statement, 'choice' | 'strength' | 'isBare'> & {
  /** No other column has been named since, so "that" still means this one. */
  isTopic: boolean;
  /** Nothing but a correction has been said since, so "make that 4" is about this. */
  isLatest: boolean;
  /** Two statements disagree, which a lone number cannot settle. */
  isContested: boolean;
};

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
