/**
 * Finds the column that a reply chooses. Rejecting a reply costs the agent one retry, while a misread column spoils the
 * match. So only a fixed list of wordings counts as a choice, and every other reply is rejected.
 *
 * Replies are untrusted, so parsing must take linear time. A regex that runs on the whole reply either bounds its
 * repetitions or cannot backtrack after an unbounded one. All other regexes run on one clause of limited length.
 */
import type { Player, Reading } from '#contracts';
import { splitClauses } from './clauses.ts';
import { dropEchoes } from './echoes.ts';
import { flattenJson } from './json.ts';
import { translate } from './languages.ts';
import { startOfLastPart } from './last-part.ts';
import { flattenMarkup } from './markup.ts';
import { endsAtListNumber, normaliseNumbers } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { refuse } from './refusals.ts';
import { resolveChoice } from './resolve.ts';
import { nameOpponent, ownSideAsFirstPerson } from './sides.ts';
import { type SplitReply, splitReasoning } from './split-reasoning.ts';

/** Stored with each attempt. Raise this version whenever a change makes any reply parse differently. */
export const READER_VERSION = 4;

/** A single digit, which is what the prompt asks for and what the built-in bots reply. */
const BARE_COLUMN = /^[0-6]\n?$/;
/** The end tokens and wrappers that servers leave around an answer. */
const SPECIAL_TOKENS =
  /<\|close\|> ?\w{1,20} ?<\|sep\|>|<\|start\|> ?assistant|<\|channel\|> ?\w{1,20}|<\|[^<>\n]{1,30}\|>|<\/s>|<end_of_turn>|<reserved_\d{1,3}>|<turn\|>|<(?:seed:)?eos>|\[end final response\]|responsemessage$/g;
const REWRITES = [flattenMarkup, dropEchoes, translate, ownSideAsFirstPerson, normaliseNumbers];

/**
 * The column that a reply chooses, or a fault that says why there is none. `side` is the player who wrote the reply.
 */
export function readReply(reply: string, side?: Player): Reading {
  return readAnswer(splitReasoning(reply), side);
}

/** As `readReply`, for a reply whose reasoning has been split off. */
export function readAnswer({ answer, ending }: Omit<SplitReply, 'reasoning'>, side?: Player): Reading {
  if (ending === 'cut_off') return refuse('cut_off');
  if (BARE_COLUMN.test(answer)) return { column: Number(answer) };
  const spoken = plainText(answer).replace(SPECIAL_TOKENS, '\n').trim();
  if (spoken === '') return refuse('empty');
  const flat = flattenJson(spoken);
  if (flat === null || endsAtListNumber(flat)) return refuse('cut_off');
  const prose = REWRITES.reduce((text, rewrite) => rewrite(text), flat.slice(startOfLastPart(flat)));
  return resolveChoice(splitClauses(nameOpponent(prose, side)), side);
}
