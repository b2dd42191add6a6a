import { COLUMNS } from '#contracts';
import { anyOf, applyRewrites, type Rewrite } from './patterns.ts';

const CARDINALS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh'];

/**
 * Matches a number word. "One" is usually a pronoun, so it counts only after "column", or at the end of a line where it
 * stands alone or follows a colon or "or".
 */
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

/** The placeholder for a number that is not a column: "row 2" becomes "row n". */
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

/** Rewrites names such as "the centre column" as column numbers. They mean the same whether one counts from 0 or 1. */
const NAMED_COLUMNS: readonly Rewrite[] = [
  [
    /(?<=\b(?:the|play|take|choose) |^)(?:center|centre|central|middle) column\b/gm,
    `column ${(COLUMNS - 1) / 2}`,
  ],
  [/(?<=\bthe )(?:left-?most|far[ -]left) column\b/g, 'column 0'],
  [/(?<=\bthe )(?:right-?most|far[ -]right) column\b/g, `column ${COLUMNS - 1}`],
];

/** Writes column mentions in digits, and replaces numbers that are clearly not columns ("row 2") with a placeholder. */
export function normaliseNumbers(text: string): string {
  const inDigits = dropListMarkers(text)
    .replace(CARDINAL, (word) => String(CARDINALS.indexOf(word)))
    .replace(ORDINAL, (word) => `${ORDINALS.indexOf(word) + 1}th`)
    .replace(/\b(\d)(?:st|nd|rd)\b/g, '$1th');
  return applyRewrites(inDigits, [...NOT_COLUMNS, ...NAMED_COLUMNS]);
}

/** Turns list numbers into dashes, but keeps a lone one other than "1.": "4. This blocks O" is an answer. */
function dropListMarkers(text: string): string {
  const markers = [...text.matchAll(LIST_MARKER)];
  const [first] = markers;
  const isAnswer = markers.length === 1 && first?.[1] !== '1';
  return isAnswer ? text : text.replace(LIST_MARKER, '- ');
}

/** Whether the text was cut off in a numbered list: a last line "3." after an item "2." is not an answer. */
export function endsAtListNumber(text: string): boolean {
  const last = /\n\**(\d)\.$/.exec(text.slice(-8))?.[1];
  return last !== undefined && new RegExp(`^\\*{0,2}${Number(last) - 1}\\. \\S`, 'm').test(text);
}
