import { anyOf, applyRewrites, type Rewrite } from './patterns.ts';

const TAG_NAME = anyOf('think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad');
const TAG = new RegExp(`<(/?)(?:\\w{1,12}:)?${TAG_NAME}(?: [^<>\\n]{0,80})?>`, 'g');

/** The markers of Magistral, Kimi, gpt-oss and `ollama run`, and the end tokens that servers leak. */
const DIALECTS: readonly Rewrite[] = [
  [/[[◁](\/?)think[\]▷]/g, '<$1think>'],
  [/<\|channel\|>analysis<\|message\|>/g, '<think>'],
  [/<\|channel\|>final<\|message\|>|^\.\.\.done thinking\.$/gm, '</think>'],
  [/<\|[^<>\n]{1,30}\|>|<\/s>|<end_of_turn>|<eos>/g, '\n'],
];

/** What a reply says outside its thinking; null when it ends while still thinking. */
export function dropThinking(reply: string): string | null {
  const text = applyRewrites(reply, DIALECTS);
  let spoken: string[] = [];
  let isThinking = false;
  let position = 0;
  for (const tag of text.matchAll(TAG)) {
    const isClosing = tag[1] === '/';
    // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
    if (!isThinking && isClosing) spoken = [];
    if (!isThinking && !isClosing) spoken.push(text.slice(position, tag.index));
    isThinking = !isClosing;
    position = tag.index + tag[0].length;
  }
  return isThinking ? null : [...spoken, text.slice(position)].join('\n').trim();
}
