import { applyRewrites, type Rewrite } from './patterns.ts';

/** Matches the line of a CLI's transcript, such as "codex", after which the model's own words begin. */
const SPEAKER_LINE = /^(?:\[[^\]\n]{1,40}\] )?(?:codex|assistant):?$/m;

const ECHOES: readonly Rewrite[] = [
  [/^(?:\[[^\]\n]{1,40}\] )?tokens used:?\s[\d,]+/gm, ''],
  [/your last reply was not accepted:[^.\n]{0,200}/g, ''],
  [/respond with only a single digit[^.\n:]{0,60}/g, ''],
  [/(?:the )?columns are numbered (?:from )?0(?:-| to )6(?: from left to right)?/g, ''],
  [/(?:the )?open columns are (?:\d(?:,? and|,) ){0,6}\d/g, ''],
  [/ ?[([](?:from )?0 ?(?:-|to|\.\.) ?6[)\]]/g, ''],
  [/\b1(?:[ |,]{1,3}[2-6]){5}[ |,]{1,3}7\b(?<!0[ |,]{1,3}1[ |,2-7]{1,30})/g, '1-based'],
  // Replace each board row with a full stop, so that a heading above the board is not joined to an answer below it.
  [/^(?:row )?\d?:?[ |[\]]{0,3}(?:[.xo·](?:[ |[\]]{1,3}|$)){7}\d?$/gm, '.'],
  [/^[ |]{0,2}0(?:[ |]{1,3}[1-6]){6}[ |]{0,2}$/gm, '.'],
];

/** Removes text that is not the agent's own: repeats of the prompt, the retry notice or the board, and CLI output. */
export function dropEchoes(text: string): string {
  return applyRewrites(text.split(SPEAKER_LINE).at(-1) ?? '', ECHOES);
}
