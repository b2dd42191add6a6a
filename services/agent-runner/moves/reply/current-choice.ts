/** Tracks the column that a reply has chosen so far, as later clauses confirm, replace or withdraw that choice. */
import {
  considersAnother,
  criticises,
  isCorrection,
  isObjection,
  namesAnother,
  offersAlternative,
} from './doubts.ts';
import type { Statement } from './statements.ts';
import { STRENGTH } from './wordings.ts';

export type CurrentChoice = Pick<Statement, 'choice' | 'strength' | 'isBare'> & {
  /** Whether no other column has been mentioned since the choice, so that "that" or "it" still means the chosen one. */
  isTopic: boolean;
  /** Whether at most a correction such as "wait" has followed the choice, so that "make that 4" would amend it. */
  isLatest: boolean;
  /** Whether two statements chose different columns. If so, a later bare number does not settle the choice. */
  isContested: boolean;
};

/** Applies the doubts in a clause: a correction, a criticism of the chosen column, or an alternative to it. */
export function afterRemark(
  before: CurrentChoice,
  text: string,
  mayOfferAlternative: boolean,
): CurrentChoice {
  if (isCorrection(text)) return withdrawn(before);
  const current = { ...before, isLatest: false };
  const { choice, strength, isTopic } = current;
  if (typeof choice !== 'number') return current;
  const isTentative = strength === STRENGTH.implied;
  if (criticises(text, choice, isTopic) || (isTentative && isObjection(text))) return withdrawn(current);
  const reopens = isTentative ? considersAnother : offersAlternative;
  if (mayOfferAlternative && reopens(text, choice)) return { ...withdrawn(current), choice: 'several' };
  return { ...current, isTopic: isTopic && !namesAnother(text, choice) };
}

/** Updates the current choice with a new statement. The more firmly worded wins; else different columns conflict. */
export function afterStatement(current: CurrentChoice | null, statement: Statement): CurrentChoice | null {
  const { choice, strength, isBare, isAmendment, rest } = statement;
  if (isAmendment && !current?.isLatest) return current;
  const stated = { choice, strength, isBare, isTopic: true, isLatest: true, isContested: false };
  if (
    typeof choice === 'number' &&
    (criticises(`${choice} ${rest}`, choice, true) || offersAlternative(rest, choice))
  ) {
    return withdrawn(stated);
  }
  if (!current || current.choice === 'withdrawn' || strength > current.strength) return stated;
  if (current.choice === choice) {
    return { ...stated, strength: current.strength, isBare: isBare || current.isBare };
  }
  const isSettled = isBare && typeof current.choice !== 'number' && !current.isContested;
  return isSettled ? stated : { ...current, choice: 'several', isLatest: true, isContested: true };
}

export function withdrawn(current: CurrentChoice): CurrentChoice {
  return { ...current, choice: 'withdrawn', strength: STRENGTH.implied, isBare: false, isContested: false };
}
