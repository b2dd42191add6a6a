import type { Clause } from './clauses.ts';
import { anyOf, matchesOf, phrase } from './patterns.ts';
import type { Refusal } from './refusals.ts';
import { NUMBER, STRENGTH, type Strength, WORDINGS } from './wordings.ts';

export type Statement = {
  /** The chosen number, which may be off the board, or the reason why the statement gives no single number. */
  choice: number | Refusal;
  strength: Strength;
  /** Whether the clause is only a number, which is the form that the prompt asks for. */
  isBare: boolean;
  /** Whether the statement amends the previous one, as in "make that 4". */
  isAmendment: boolean;
  /** What follows the number in its clause. */
  rest: string;
};

export type ClauseContext = { previous: Clause | undefined; isLast: boolean };

const SUPPOSING = phrase(
  anyOf(
    'if|unless|whether|suppose|supposing|assume|assuming|imagine|say(?= i)|when|whenever|once|until|before',
    'then|after (?:that|i|which)|afterwards|later|eventually|(?:next|last|previous|following) (?:turn|time)|^next',
    'at first|normally|usually|initially|originally|earlier|previously|otherwise|maybe|perhaps|alternatively|either',
    'said|says|wrote|example|e\\.g|such as|format|like(?! to)|hopes?|expects?|thinks|wants',
    "(?:don't|not|never) (?:think|believe|sure|say)|doubt",
  ),
);
const NEGATING = phrase("(?:no|not|never|should|shall|do|can|could|would|why|don't)$");
/** These words end the reach of an earlier "if": in "if I wait I lose, so I play 3", the choice is unconditional. */
const CONCLUDING = phrase('so|therefore|thus|hence');
const POSTPONING = phrase(
  `^(?:[,(] )?(?:only |on my |on the )?${anyOf(
    'if|unless|when|once|not(?! column| \\d)|later|afterwards|eventually|next(?! to)|earlier|previously',
    'at first|last (?:turn|time|move)|would|could|might|for (?:[xo]|them|the opponent)',
  )}`,
);
const PRAISED_FOR_LATER = phrase('^(?:[a-z]+ ){1,6}(?:move|column|one) (?:to avoid|next turn|later)');
/** Matches a name for a side. Advice with one ("for O, column 3 is best") may be for the opponent, so is no choice. */
const SIDE = anyOf('[xo]|them|(?:the|my) opponent');
const FOR_A_SIDE = phrase(`for ${SIDE} [,:]$`);
const PRAISED_FOR_A_SIDE = phrase(`^(?:[a-z]+ ){1,6}for ${SIDE}`);
/** Words that may follow a choice written without "column". Before others, a number may be a count: "3 discs". */
const CONNECTIVE = phrase(
  `^${anyOf(
    '$|[,:()/&-]|to|because|since|as|which|and|or|for|so|instead|here|now|this|then|again|in|with',
    'is|it|looks|seems|wins|gives|would',
  )}`,
);
const ARITHMETIC = /^(?:[+%=<>]|- \d)/;
const LINK = anyOf(
  '[,:(/&-]|or|and|to|either|maybe|perhaps|possibly|else|also|alternatively|even|in|the|column|index|i\\.e',
);
const ALTERNATIVE = phrase(`^(?:${LINK} ){0,6}(${NUMBER})(?<!^to \\d)`);
const POSITION = /^[,(-] (?:the )?(\d)th(?: |$)/;
const CENTRE = /^[,(-] (?:the )?(?:center|centre|middle)(?: \)|$)/;
const CENTRE_COLUMN = 3;

const BARE = phrase(`^(?:\\( )?(${NUMBER})(?: [,)(-])?$`);
const COLUMN_ALONE = phrase(`^(?:the )?column (${NUMBER})(?: please| , please| [,-])?$`);
const ANSWER_THEN_REASON = phrase(
  `^(?:the )?(?:column )?(${NUMBER})(?= (?:[,:(/-]|or|because|since|to (?:block|win|stop|take|build)) )`,
);
const CRITICISM = phrase(
  anyOf("full|bad|loses|losing|blunder|illegal|invalid|unavailable|risky|dangerous|no|not|can't|empty|error"),
);
/** A heading such as "Open columns:" or "Error code:". The number that follows such a heading is not a move. */
const OTHER_HEADING = phrase(
  `${anyOf(
    "full|open|available|legal|valid|avoid|not|don't|never|last|previous|played|plays|opponent(?:'s)?|[xo]'s",
    'threats?|threatens|candidates?|options|row|count|score|code|status|error|tokens|retries|example',
  )}.* :$`,
);
const OWN_HEADING = phrase("block|blocking|stop|my (?:move|answer|choice)|i(?:'ll| will)? (?:play|choose)");

/** The choices that a clause states, in order. */
export function statementsIn(clause: Clause, context: ClauseContext): Statement[] {
  if (clause.text.endsWith('?')) return [];
  const heading = context.previous?.text ?? '';
  const isSupposed = /^(?:if|suppose|assuming) .* :$/.test(heading) && !CONCLUDING.test(heading);
  if (isSupposed && !BARE.test(clause.text)) return [];
  const worded = wordedStatements(clause.text);
  return worded.length > 0 ? worded : loneNumber(clause, context);
}

function wordedStatements(text: string): Statement[] {
  if (!/\d/.test(text)) return [];
  const matches = WORDINGS.flatMap(({ strength, pattern }) =>
    matchesOf(pattern, text).map((match) => ({ strength, match, end: match.index + match[0].length })),
  );
  return matches
    .toSorted((a, b) => a.end - b.end || a.strength - b.strength)
    .flatMap(({ strength, match, end }) => {
      const number = match.groups?.number ?? '';
      const rest = text.slice(end + 1);
      const isColumn = match[0].includes('column') || CONNECTIVE.test(rest);
      const lead = text.slice(0, match.index).trimEnd();
      if (!isColumn || !isAsserted(lead, rest)) return [];
      if (strength === STRENGTH.implied && !isAdviceForNow(lead, rest)) return [];
      return [
        {
          choice: choiceOf(number, rest),
          strength,
          isBare: false,
          isAmendment: Boolean(match.groups?.amendment),
          rest,
        },
      ];
    });
}

function isAdviceForNow(lead: string, rest: string): boolean {
  return !FOR_A_SIDE.test(lead) && !PRAISED_FOR_A_SIDE.test(rest) && !PRAISED_FOR_LATER.test(rest);
}

/** Whether the choice between `lead` and `rest` is meant for this move: not hypothetical, negated or postponed. */
export function isAsserted(lead: string, rest: string): boolean {
  const premise = lead.split(CONCLUDING).at(-1)?.trim() ?? '';
  const isPostponed = POSTPONING.test(rest) && !rest.startsWith('would be');
  return !SUPPOSING.test(premise) && !NEGATING.test(lead) && !isPostponed;
}

/** Reads a choice that has no verb: "3", "column 3", or "3, because…" in the reply's first or last clause. */
function loneNumber(clause: Clause, { previous, isLast }: ClauseContext): Statement[] {
  const { text } = clause;
  if (previous && (clause.isListItem || belongsToPrevious(clause, previous))) return [];
  const bare = BARE.exec(text)?.[1];
  if (bare)
    return [{ choice: Number(bare), strength: STRENGTH.stated, isBare: true, isAmendment: false, rest: '' }];
  if (previous && !isLast) return [];
  const match = COLUMN_ALONE.exec(text) ?? ANSWER_THEN_REASON.exec(text);
  if (!match?.[1]) return [];
  const rest = text.slice(match[0].length + 1);
  const isSurveyEntry = rest.startsWith(':') && text.startsWith('column');
  if (isSurveyEntry || CRITICISM.test(rest) || !isAsserted('', rest)) return [];
  return [
    { choice: choiceOf(match[1], rest), strength: STRENGTH.implied, isBare: false, isAmendment: false, rest },
  ];
}

function belongsToPrevious({ startsLine }: Clause, { text }: Clause): boolean {
  if (text.endsWith('?')) return !startsLine;
  return text.endsWith(':') && OTHER_HEADING.test(text) && !OWN_HEADING.test(text);
}

function choiceOf(number: string, rest: string): number | Refusal {
  const column = Number(number);
  // An ordinal is ambiguous: "the third column" is column 2 to some writers and column 3 to others.
  if (Number.isNaN(column) || rest.startsWith('from the right')) return 'numbering';
  const position = POSITION.exec(rest)?.[1];
  if (position && Number(position) !== column + 1) return 'numbering';
  if (CENTRE.test(rest) && column !== CENTRE_COLUMN) return 'numbering';
  const alternative = ALTERNATIVE.exec(rest)?.[1];
  if (alternative && Number(alternative) !== column) return 'several';
  return ARITHMETIC.test(rest) ? 'no_choice' : column;
}
