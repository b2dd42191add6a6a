/**
 * Takes the column that a reply states as its choice. A refusal costs the agent one retry, while a wrong
 * column spoils a match, so choices are recognised from a list of wordings and all else is refused.
 *
 * Replies are untrusted. To keep the time linear, a pattern that sees the whole reply bounds its
 * repeats, or cannot fail after an unbounded one; the others see one clause of limited length.
 */
import type { Reading } from '#contracts';
import { splitClauses } from './clauses.ts';
import { dropEchoes } from './echoes.ts';
import { flattenJson } from './json.ts';
import { translate } from './languages.ts';
import { flattenMarkup } from './markup.ts';
import { normaliseNumbers } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { refuse } from './refusals.ts';
import { resolveChoice } from './resolve.ts';
import { speakAsOwnSide } from './sides.ts';
import { dropThinking } from './thinking.ts';

/** What the prompt asks for, and all that a bot says. */
const BARE_COLUMN = /^[0-6]\n?$/;
const REWRITES = [flattenMarkup, dropEchoes, translate, speakAsOwnSide, normaliseNumbers];

/** The column that a reply states as its choice, or why none can be taken from it. */
export function readReply(reply: string): Reading {
  if (BARE_COLUMN.test(reply)) return { column: Number(reply) };
  const spoken = dropThinking(plainText(reply));
  if (spoken === null) return refuse('cut_off');
  if (spoken.trim() === '') return refuse('empty');
  const flat = flattenJson(spoken);
  if (flat === null) return refuse('cut_off');
  const prose = REWRITES.reduce((text, rewrite) => rewrite(text), flat);
  return resolveChoice(splitClauses(prose));
}
