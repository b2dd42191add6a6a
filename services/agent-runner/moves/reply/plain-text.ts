import { applyRewrites, type Rewrite } from './patterns.ts';

/**
 * The code point of zero in the scripts whose digits NFKC does not convert: Arabic, Persian, Devanagari, Bengali, Thai.
 */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const ESCAPE = '\u001b';
const BELL = '\u0007';

const TERMINAL: readonly Rewrite[] = [
  // CLIs clear a spinner by erasing the line or moving to its start. Treat both codes as a line break.
  [new RegExp(`${ESCAPE}\\[(?:2K|[01]?G)`, 'g'), '\n'],
  [new RegExp(`${ESCAPE}\\][^${BELL}${ESCAPE}]{0,2048}(?:${BELL}|${ESCAPE}\\\\)`, 'g'), ''],
  [new RegExp(`${ESCAPE}(?:\\[[0-?]{0,64}[ -/]{0,4}[@-~]|[()][A-Z0]|[78=>])`, 'g'), ''],
];

const INVISIBLE: readonly Rewrite[] = [
  // Before NFKC normalisation, drop invisible characters and footnote marks (which it would turn into digits), and
  // shorten runs of combining marks (on which it takes quadratic time).
  [/[²³¹⁰-₉]|\p{Cf}|\ufe0f|\u20e3/gu, ''],
  [/([\p{M}\uff9e\uff9f]{4})[\p{M}\uff9e\uff9f]+/gu, '$1'],
];

const TYPOGRAPHY: readonly Rewrite[] = [
  [/\r\n?|[\u2028\u2029]/g, '\n'],
  [/[^\P{Cc}\n]|[^\S\n]/gu, ' '],
  [/[‘’]/g, "'"],
  [/[‐‒–−]/g, '-'],
  [/[—―]|(?<!-)--(?![->])/g, ' - '],
  [/。/g, '. '],
  [/、/g, ', '],
  [/ +/g, ' '],
  [/ ?\n[ \n]*/g, '\n'],
];

/** The reply in lower case, with ASCII digits, single spaces, and no blank lines or terminal codes. */
export function plainText(reply: string): string {
  const visible = applyRewrites(dropTerminalCodes(reply), INVISIBLE).normalize('NFKC').toLowerCase();
  return applyRewrites(visible.replace(/[^\P{Nd}0-9]/gu, asciiDigit), TYPOGRAPHY).trim();
}

export function dropTerminalCodes(text: string): string {
  return text.includes(ESCAPE) ? applyRewrites(text, TERMINAL) : text;
}

function asciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  const zero = ZEROS.find((candidate) => code >= candidate && code <= candidate + 9);
  return zero === undefined ? digit : String(code - zero);
}
