import { ALL_COLUMNS, type Player, type Reading } from '#contracts';
import { type Clause, MAX_CLAUSE_CHARS } from './clauses.ts';
import { conclusionOf } from './conclusion.ts';
import { afterRemark, afterStatement, type CurrentChoice, withdrawn } from './current-choice.ts';
import { columnsIn, criticises, isConcession, isUnfinished } from './doubts.ts';
import { type Refusal, refuse } from './refusals.ts';
import { statementsIn } from './statements.ts';
import { STRENGTH } from './wordings.ts';

/** Reads the clauses in order, tracking the reply's current choice, and returns the choice that holds at the end. */
export function resolveChoice(clauses: readonly Clause[], side: Player | undefined): Reading {
  const stated = verdict(clauses.reduce(afterClause, null), clauses);
  const choice =
    stated === 'several' || stated === 'no_choice' ? (concluded(clauses, side) ?? stated) : stated;
  if (typeof choice !== 'number') return refuse(choice);
  // Compare with Object.is, so that "-0" is not accepted as column 0.
  const column = ALL_COLUMNS.find((candidate) => Object.is(candidate, choice));
  return column === undefined ? refuse('off_board') : { column };
}

/** The column that the last sentence recommends, unless the reply also chose another column or criticised this one. */
function concluded(clauses: readonly Clause[], side: Player | undefined): number | null {
  const column = conclusionOf(clauses.at(-1), side);
  if (column === null) return null;
  const isDisputed = clauses.some(
    (clause, index) =>
      clause.text.length > MAX_CLAUSE_CHARS ||
      clause.text.includes('1-based') ||
      criticises(clause.text, column, false) ||
      statementsIn(clause, { previous: clauses[index - 1], isLast: false }).some(
        ({ choice }) => choice !== column,
      ),
  );
  return isDisputed ? null : column;
}

function afterClause(
  current: CurrentChoice | null,
  clause: Clause,
  index: number,
  clauses: readonly Clause[],
): CurrentChoice | null {
  if (clause.text.length > MAX_CLAUSE_CHARS) return current && withdrawn(current);
  const next = clauses[index + 1];
  const isConceded = isConcession(clause, next);
  const statements = isConceded ? [] : statementsIn(clause, { previous: clauses[index - 1], isLast: !next });
  const mayOfferAlternative = !isConceded && statements.length === 0;
  return statements.reduce(afterStatement, current && afterRemark(current, clause.text, mayOfferAlternative));
}

function verdict(current: CurrentChoice | null, clauses: readonly Clause[]): number | Refusal {
  if (isCutOff(current, clauses.at(-1))) return 'cut_off';
  if (!current) return countColumnsNamed(clauses) > 1 ? 'several' : 'no_choice';
  const mentions = (base: string): boolean => clauses.some(({ text }) => text.includes(base));
  if (mentions('1-based') && !(isFirm(current) && mentions('0-based'))) return 'numbering';
  return current.choice;
}

function isCutOff(current: CurrentChoice | null, last: Clause | undefined): boolean {
  if (!last || last.isPunctuated) return false;
  // A list item or a "Reason:" line often has no full stop, so its lack is no sign that the reply was cut off.
  const isNote = last.isListItem || /^(?:reason|explanation|why|confidence) :/.test(last.text);
  const wentOnThinking = current !== null && !isFirm(current) && !current.isLatest && !isNote;
  return wentOnThinking || isUnfinished(last.text);
}

function isFirm({ isBare, strength }: CurrentChoice): boolean {
  return isBare || strength === STRENGTH.final;
}

function countColumnsNamed(clauses: readonly Clause[]): number {
  const named = clauses
    .filter(({ text }) => text.length <= MAX_CLAUSE_CHARS && /column|^\d /.test(text))
    .flatMap(({ text }) => columnsIn(text));
  return ALL_COLUMNS.filter((column) => named.includes(column)).length;
}
