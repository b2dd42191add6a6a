/** The wordings that choose a column. Each spells out the words before the number, so "I won't play 3" fails. */
import { anyOf, phrase } from './patterns.ts';

/** How firmly a choice is worded: implied ("I should play 3"), stated ("I play 3") or final ("Final answer: 3"). */
export const STRENGTH = { implied: 1, stated: 2, final: 3 } as const;
export type Strength = (typeof STRENGTH)[keyof typeof STRENGTH];

export const NUMBER = '-?\\d*\\.?\\d+';
const NAMELY = anyOf('which is|that is|i\\.e(?: ,)?');
const CHOSEN = `(?<number>${NUMBER}|\\dth column(?!(?: from the left)? [,(:-] (?:${NAMELY} )?(?:column |index )?\\d))`;

const FILLER = anyOf(
  'my|your|a|an|the|it|next(?! to)|row n(?: ,)?|piece|disc|disk|token|chip|move|[xo]|in|into|at|to|on|with|for|there|here|now',
  'column|number|index|digit|position|slot|center|centre|middle|[:(=-]|0-based',
  '(?:center|centre|middle) ,|\\dth column(?: from the left)?(?: ,)?',
  NAMELY,
);
const TARGET = `(?: ${FILLER}){0,10} ${CHOSEN}`;

const VERB = anyOf(
  'play|choose|pick|select|drop|place|put|go|take|block|move|answer|respond|say|open|start',
  'opt|stick|switch|settle|win|use|begin|kick(?: things| it)? off|claim|grab|secure|counter|defend',
);
const GERUND = anyOf(
  'playing|choosing|picking|selecting|dropping|placing|putting|going|taking|blocking|moving',
  'opening|sticking|switching',
);
const THREAT = anyOf(
  "it|that|this|them|you|[xo]|(?:the|your|their|that|this|[xo]'s|the opponent's)(?: \\S+){1,4}?",
);
const ADVERB = `(?: ${anyOf('now|just|instead|therefore|simply|definitely|still|immediately|actually|also')})?`;
/** The verb phrase of a choice, such as "play", "block the threat at" or "win by playing". */
const ACTION = anyOf(
  `${VERB}(?: ${THREAT})?${ADVERB} by ${GERUND}`,
  `(?:block|stop) ${THREAT} (?:at|in|with)`,
  `(?:go ahead|block|win) and ${VERB}`,
  VERB,
);
const ACT = `${ADVERB} ${ACTION}${ADVERB}${TARGET}`;

/** Matches where a new phrase can start, so that "so the move is 4" counts as a choice and "O's move is 4" does not. */
const OPENING = `(?<=^|[,:(-] |\\b${anyOf('so|and|but|therefore|thus|hence|think|believe|means|actually|ok|okay')} )`;
const IS = anyOf('is|will be|would be|should be|must be|has to be|remains|[:=-]');
const WHEN = `(?: ${anyOf('here|now|for me|this turn|therefore|clearly|available|in this position', '\\( [^()]{1,30} \\)')}){0,2}`;
const BE = `${WHEN} ${IS}${WHEN}(?: to ${ACTION}| ${GERUND})?`;
const CHOICE = anyOf('move|choice|answer|pick|play|selection|decision|response|column(?: choice| number)?');
const BEST = anyOf(
  'best|better|strongest|stronger|optimal|safest|safer|winning|correct|right|only|only safe|obvious|natural',
  'most (?:promising|solid|flexible|logical|sensible|strategic)',
);
const PRAISE = anyOf(
  `(?:${IS}|(?:seems|looks|appears)(?: like| to be)?)${ADVERB}(?: clearly| even| much)?(?: the| my)? ${BEST}(?: \\S+)? ${anyOf(CHOICE, 'option|opening|one|call|bet|spot')}`,
  `(?:is|looks|seems|would be)${ADVERB}(?: clearly| even| much)?(?: the)? (?:best|better|strongest|stronger|safest|safer|optimal|forced)`,
  `is (?:my|the) (?:final )?${CHOICE}|it is`,
  'wins(?: the game| immediately| for me| at once| on the spot|$)|gives me (?:the win|n in a row)',
  'completes(?: \\S+){1,5} and wins',
);

export type Wording = { strength: Strength; pattern: RegExp };

function wordings(strength: Strength, ...sources: string[]): Wording[] {
  return sources.map((source) => ({ strength, pattern: phrase(source, 'g') }));
}

/** Wordings such as "make that 4". They correct the previous number, so they count only right after a choice. */
const AMENDMENT = `(?<amendment>make that|make it|i meant?|or rather|(?:it|that) should (?:be|have been))${TARGET}`;

export const WORDINGS: readonly Wording[] = [
  ...wordings(STRENGTH.stated, AMENDMENT),
  ...wordings(STRENGTH.final, `(?:${OPENING}|(?<=\\b(?:my|the) ))final ${CHOICE}(?:${BE})?${TARGET}`),
  ...wordings(
    STRENGTH.stated,
    `${anyOf("i|i'll|i will|i shall|i'm going to|i am going to|i choose to|i(?:'ve| have)? decided to")}${ACT}`,
    `${anyOf("i'm|i am|i'll be|i will be")}${ADVERB} ${GERUND}${TARGET}`,
    `${anyOf("i chose|i've chosen|i have chosen|i've decided on")}${TARGET}`,
    `my(?: next| new| chosen| selected| revised)? ${CHOICE}${BE}${TARGET}`,
    `${OPENING}(?:the |your )?(?:chosen |selected |corrected |revised )${CHOICE}${BE}${TARGET}`,
    `${OPENING}(?:the )?(?:answer|decision|choice)${BE}${TARGET}`,
    `^(?:move|column|output|response|action|correction|conclusion)(?: \\( [^()]{1,30} \\))? [:=]${TARGET}`,
  ),
  ...wordings(
    STRENGTH.implied,
    `${anyOf("i must|i should|i need to|i have to|i'd|i would|i want to|i'd like to|i'll have to|i'll need to|i(?:'m| am) (?:going to (?:have|need)|forced) to|you (?:should|must|need to)")}${ACT}`,
    `(?:let's|let me)(?! (?:say|start|use|take column))${ACT}`,
    `i can(?= win)${ACT}`,
    `${OPENING}(?:the |my )?${BEST}(?: \\S+)? ${anyOf(CHOICE, 'option|bet|opening')}${BE}${TARGET}`,
    `${OPENING}(?:the (?:move|play)|the column to play)${BE}${TARGET}`,
    `${OPENING}the ${BEST} way to (?:stop|block|prevent|win|defend)(?: \\S+){0,8} is (?:to ${ACTION}|by ${GERUND})${TARGET}`,
    `^result :(?: column)? ${CHOSEN}$`,
    `(?:i|i'd|i would) (?:recommend|suggest|prefer)(?: ${GERUND})?${TARGET}`,
    `${OPENING}(?<!\\d (?:,|and) )(?:${GERUND}(?: ${FILLER}){0,6} |the )?(?:column )?${CHOSEN}(?= ${PRAISE}(?: |$))`,
    `(?<=^|\\b(?:so|therefore) (?:, )?)(?:must |need to )?${ACTION}${TARGET}`,
    `^(?:blocking ${THREAT} (?:at|in|with)|${GERUND})${TARGET}(?= (?:to|for|instead|now|[(,-])(?: |$)|$)`,
    `^(?:so|therefore|thus|hence)(?: [,:])?(?: column)? ${CHOSEN}$`,
    `(?<=, )so(?: column)? ${CHOSEN}$`,
    `^(?:to block|to win|to stop|blocking)(?: [^ :]+){0,10} :(?: column)? ${CHOSEN}$`,
  ),
];
