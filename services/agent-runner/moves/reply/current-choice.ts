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
  /** No other column has been mentioned since the choice, so "that" or "it" still refers to the chosen column. */
  isTopic: boolean;
  /** At most a correction such as "wait" has followed the choice, so "make that 4" would amend this choice. */
  isLatest: boolean;
  /** Two statements chose different columns. A bare number later in the reply does not resolve the conflict. */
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

/** Applies a stated choice. A stronger statement replaces a weaker one; otherwise two different columns conflict. */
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
