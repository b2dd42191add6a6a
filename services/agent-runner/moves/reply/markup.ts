import { applyRewrites, type Rewrite } from './patterns.ts';

const MARKUP: readonly Rewrite[] = [
  [/\\(?:text|math|operatorname)[a-z]{0,4} ?\{([^{}]{0,80})\}/g, '$1'],
  [/\\(?:boxed|fbox) ?\{([^{}]{0,80})\}/g, ' (final answer: $1) '],
  [/<((?:final_)?answer|move|column|choice)>\s?([^<>]{0,200}?)\s?<\/\1>/g, ' (final answer: $2) '],
  [/~~[^~\n]{1,200}~~|<(del|s)>[^<>]{1,200}<\/\1>/g, ' '],
  [/<\/?[a-z][a-z_]{0,20}>/g, ' '],
  [/```(?:[a-z]{1,20}$)?/gm, ' '],
  [/\\n/g, '\n'],
  [/\\[()[\], ]/g, ' '],
  [/^ ?[*•+] /gm, '- '],
  [/^ ?(?:#{1,6}|>{1,3}|[●✦⏺]) /gm, ''],
  [/(?<=\d)\*(?=\d)/g, ' + '],
  [/[*`"“”«»]|\$(?!\d{1,6}\.\d)/g, ''],
  [/_/g, ' '],
  [/[-=]>|[→⇒➡]/g, ' : '],
  [/ +/g, ' '],
  [/ ?\n[ \n]*/g, '\n'],
  // Join a heading such as "My move" to a column that stands alone on the next line, giving "my move: 3".
  [/^((?:my |final )?(?:move|answer|choice|decision)):?\n(?=(?:column )?\d[.!]?$)/gm, '$1: '],
];

/** Strips Markdown, LaTeX and XML markup. `\boxed{3}` and `<answer>3</answer>` become "(final answer: 3)". */
export function flattenMarkup(text: string): string {
  return applyRewrites(text, MARKUP).trim();
}
