import { COLUMNS } from '#contracts';
import { anyOf, applyRewrites, type Rewrite } from './patterns.ts';

const CARDINALS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh'];

/** "One" is mostly a pronoun, so it is a number only after "column", a colon or "or", or on its own. */
const CARDINAL = new RegExp(
  `\\b(?!one)${anyOf(...CARDINALS)}\\b|(?<=column |column number )one\\b|(?<=^|: |or )one(?=[.!]?$)`,
  'gm',
);
const ORDINAL = new RegExp(`\\b${anyOf(...ORDINALS)}(?= column| from)`, 'g');
const LIST_MARKER = /^(\d{1,2})[.)] (?=\S)/gm;
const COUNTED = anyOf(
  'in[ -]a[ -](?:row|line|column)|pieces?|discs?|disks?|tokens?|moves|ways|rows|columns|threats?',
  "stacked|consecutive|of (?:my|their|the|them)|[xo]'?s|times|seconds?|minutes?|hours?",
);

/** Stands for a number that is not a column. */
const OTHER = 'n';

const NOT_COLUMNS: readonly Rewrite[] = [
  [/\bcol(?:umn)?[.-]? ?(?:(?:number|no\.|index) ?)?#?(?=\d)/g, 'column '],
  [/\bcol\b/g, 'column'],
  [/\b([01])[ -](?:based|index(?:ed|ing))\b/g, '$1-based'],
  [/\b(?:count(?:ing|ed)?|starting|numbered) (?:from|at) ([01])\b(?!-)/g, '$1-based'],
  [/\b1 ?(?:-|to|through) ?7\b/g, '1-based'],
  [/\bline:? \d{1,6},?\scolumn:? \d+/g, OTHER],
  [/\b(connect|player|row|step|turn|ply|depth|option|version|code|status)[ -]\d+/g, `$1 ${OTHER}`],
  [/(?<!my |i |'ll |will )\bmove #?\d{1,2}(?=:)/g, 'move'],
  [new RegExp(`(?<!column |[\\d.])\\d{1,6}[ -](${COUNTED})\\b`, 'g'), `${OTHER} $1`],
];

/** Names that mean one column however columns are counted. */
const NAMED_COLUMNS: readonly Rewrite[] = [
  [
    /(?<=\b(?:the|play|take|choose) |^)(?:center|centre|central|middle) column\b/gm,
    `column ${(COLUMNS - 1) / 2}`,
  ],
  [/(?<=\bthe )(?:left-?most|far[ -]left) column\b/g, 'column 0'],
  [/(?<=\bthe )(?:right-?most|far[ -]right) column\b/g, `column ${COLUMNS - 1}`],
];

/** Writes every column as digits, and hides the numbers that count or name something else. */
export function normaliseNumbers(text: string): string {
  const inDigits = dropListMarkers(text)
    .replace(CARDINAL, (word) => String(CARDINALS.indexOf(word)))
    .replace(ORDINAL, (word) => `${ORDINALS.indexOf(word) + 1}th`)
    .replace(/\b(\d)(?:st|nd|rd)\b/g, '$1th');
  return applyRewrites(inDigits, [...NOT_COLUMNS, ...NAMED_COLUMNS]);
}

/** "4. This blocks O" is an answer, unless it is one of several such lines or could start a list. */
function dropListMarkers(text: string): string {
  const markers = [...text.matchAll(LIST_MARKER)];
  const [first] = markers;
  const isAnswer = markers.length === 1 && first?.[1] !== '1';
  return isAnswer ? text : text.replace(LIST_MARKER, '- ');
}

/** "3." on the last line, after an item numbered 2, begins the next item and is no answer. */
export function endsAtListNumber(text: string): boolean {
  const last = /\n\**(\d)\.$/.exec(text.slice(-8))?.[1];
  return last !== undefined && new RegExp(`^\\*{0,2}${Number(last) - 1}\\. \\S`, 'm').test(text);
}
