/**
 * Recognises a closing recommendation, such as "Given all that, column 2 is the soundest move". Models use the same
 * words while they compare columns, so only the reply's last sentence is checked.
 */
import type { Player } from '#contracts';
import { type Clause, MAX_CLAUSE_CHARS } from './clauses.ts';
import { criticises, isCorrection, namesAnother } from './doubts.ts';
import { anyOf, phrase } from './patterns.ts';
import { isAsserted } from './statements.ts';

const GOOD = anyOf(
  'strong|solid|sound|effective|proactive|productive|advantageous|logical|promising|sensible|versatile',
  'strategic|tactical|standard|optimal|reliable|beneficial|valuable',
);
const QUALITIES = `(?:\\S+ly )?${GOOD}(?: (?:, |and )?(?:\\S+ly )?${GOOD}){0,3}`;
const MOVE = anyOf('move|choice|option|play');
const COLUMN = '(?:the )?(?:column|move) (?<column>\\d)';
const SUBJECT = `(?:${anyOf('playing|choosing|taking|continuing to (?:build|play)')} (?:in )?)?${COLUMN}`;
const IS = 'is(?: therefore| clearly)?';
const TOP = anyOf('best|strongest|soundest|safest', `most ${QUALITIES}`);

/** Wordings that choose a column, such as "column 2 is the best". They need no lead-in such as "Overall". */
const DECISIONS = [
  `${SUBJECT} ${IS} the ${TOP}`,
  `${SUBJECT} (?:is a legal move and )?results in an immediate win`,
  `the ${TOP} ${MOVE}(?: for (?:player )?[xo])? is (?:to (?:take|play|choose) (?:in )?)?${COLUMN}`,
  `we(?: will|'ll)? (?:choose|pick|select|play) (?:in )?${COLUMN}`,
].map(opening);
/** Mere praise, such as "column 2 is a solid move". It counts only after a lead-in such as "Overall". */
const PRAISES = [`${SUBJECT} ${IS} a ${QUALITIES} ${MOVE}`, `${SUBJECT} ${IS} more ${GOOD}`].map(opening);

const SUMMING_UP = phrase(
  `^${anyOf('given|considering|comparing|compared|analy[sz]ing|overall|therefore|thus|hence|(?:in )?conclusion')}`,
);
const HEDGE = phrase(
  anyOf(
    'if|unless|whether|not|never|no|nor|only|except|though|yet|too|or|either|equally|tied|other|another',
    'later|eventually|next|previously|normally|usually|seemingly|avoid|paper|glance|worst|los(?:e|es|ing)',
  ),
);
const FOR_WHOM = phrase('for (?:player |the |my )?([xo]|them|opponent)', 'g');

function opening(source: string): RegExp {
  return phrase(`(?<=^|[,:] )${source}`);
}

/** The column that the reply's last sentence recommends to `side`. Null if there is none, or the sentence hedges. */
export function conclusionOf(last: Clause | undefined, side: Player | undefined): number | null {
  if (!last?.isPunctuated || last.isListItem || last.text.length > MAX_CLAUSE_CHARS) return null;
  const { text } = last;
  const patterns = SUMMING_UP.test(text) ? [...DECISIONS, ...PRAISES] : DECISIONS;
  const match = patterns.map((pattern) => pattern.exec(text)).find(Boolean);
  if (!match || text.endsWith('?') || isCorrection(text)) return null;
  const column = Number(match.groups?.column);
  const claim = text.slice(match.index);
  const rest = claim.slice(match[0].length + 1);
  const isForOpponent = [...text.matchAll(FOR_WHOM)].some(([, whom]) => whom !== side?.toLowerCase());
  const isHedged = HEDGE.test(claim) || namesAnother(claim, column) || criticises(claim, column, true);
  return isAsserted(text.slice(0, match.index).trimEnd(), rest) && !isForOpponent && !isHedged
    ? column
    : null;
}
