/** Detects when a reply takes back, or casts doubt on, a column that it chose earlier. */
import type { Clause } from './clauses.ts';
import { anyOf, matchesOf, phrase } from './patterns.ts';
import { NUMBER } from './wordings.ts';

const CORRECTION = phrase(
  anyOf(
    `^(?:\\( )?(?:(?:but|oh|ah|hmm+|um|okay|ok) (?:, )?)?${anyOf('wait|actually|hold on|hang on|oops|whoops|sorry|nope|no(?= [,-]| wait|$)|hmm+|edit')}`,
    'correction|scratch that|never mind|nevermind|on second thoughts?|on reflection|my (?:mistake|bad)',
    'changed? my mind|take that back|reconsider|rethink|re-?check|double-check|disregard|ignore that|just kidding',
    'i was wrong|i misread|i meant?|make that|or rather|i (?:resign|forfeit|pass)',
    "(?:can't|cannot) (?:decide|choose)|^or|^final answer :(?! .*\\d) \\S+",
  ),
);
const HARM = anyOf(
  '(?:is|was|looks|seems|would be)(?: already| now| actually| also| completely)? (?:full|illegal|invalid|unavailable|wrong|bad|losing|a (?:mistake|blunder|trap)|not (?:legal|possible|available|safe|good|an option))',
  "isn't (?:legal|possible|available|safe|good|an option)|loses|would lose|fails|(?:doesn't|won't) work",
  '(?:lets|would let|allows|would allow|gives|would give|hands|would hand) (?:[xo]|them|the opponent|my opponent) (?:to |a |the |an immediate )?win',
);
const PRONOUN_HARM = phrase(
  `(?:(?:that|this|it|which)(?: column| move| one)? ${HARM}|(?:it's|that's)(?: already)? (?:full|wrong|illegal|a mistake))`,
);
const COLUMN_HARM = phrase(
  `(${NUMBER}) ${HARM}|(?:not|avoid|(?:can't|cannot|won't|shouldn't) (?:play|use|choose)(?: in)?)(?: column)? (${NUMBER})`,
  'g',
);
const CONTRAST = phrase(
  '^(?:but|however|although|alternatively)|instead(?! of)|better(?! than)|though|equally|as good',
);
const EXPLANATION = phrase(
  "^(?:\\( )?(?:this|that|it|if|otherwise|because|since|any|then|next|[xo]|[xo]'s|the opponent|my opponent|they)",
);
const UNFINISHED = phrase(
  `${anyOf(
    'the|a|an|and|or|but|if|because|with|to|of|in|at|than|then|would|could|will|i|my|(?<!th )column|let me|so|which|means|[,(]|^(?:but|however|although) .*',
  )}$`,
);
const COUNTERFACTUAL = phrase("would|i'd");
const MENTION = phrase(NUMBER, 'g');

export function columnsIn(text: string): number[] {
  return (text.match(MENTION) ?? []).map(Number);
}

/** Whether the clause takes back what came before, as "wait" and "scratch that" do. */
export function isCorrection(text: string): boolean {
  return CORRECTION.test(text);
}

/** Whether the text calls `column` full, losing or wrong. With `isTopic`, "that loses" refers to `column` too. */
export function criticises(text: string, column: number, isTopic: boolean): boolean {
  const isNamed = matchesOf(COLUMN_HARM, text).some((match) => Number(match[1] ?? match[2]) === column);
  const pronoun = isTopic ? PRONOUN_HARM.exec(text) : null;
  return isNamed || (pronoun !== null && !namesAnother(text.slice(0, pronoun.index), column));
}

export function namesAnother(text: string, column: number): boolean {
  return columnsIn(text).some((other) => other !== column);
}

/** Whether the text offers another column as an alternative to `column`, as in "but column 4 is as good". */
export function offersAlternative(text: string, column: number): boolean {
  return CONTRAST.test(text) && considersAnother(text, column);
}

/** Whether the text goes on to consider another column. Explaining the choice or ruling a column out does not count. */
export function considersAnother(text: string, column: number): boolean {
  return !EXPLANATION.test(text) && namesAnother(text.replace(COLUMN_HARM, ''), column);
}

export function isObjection(text: string): boolean {
  return /^(?:but|however|although) /.test(text);
}

/** Whether the clause only concedes a point, as in "Column 3 would be better, but…". Such a clause chooses nothing. */
export function isConcession({ text }: Clause, next: Clause | undefined): boolean {
  return next !== undefined && !next.startsLine && isObjection(next.text) && COUNTERFACTUAL.test(text);
}

export function isUnfinished(text: string): boolean {
  return UNFINISHED.test(text);
}
