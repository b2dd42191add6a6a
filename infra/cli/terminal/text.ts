import { styleText } from 'node:util';
import { usdText } from '#contracts';

type Style = Parameters<typeof styleText>[0];

/** Colours text if the stream is a terminal with colours. `hasColors` honours NO_COLOR. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
}

// Characters that are unsafe to print: control codes, which can start escape sequences, and those that break or reorder
// a line.
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

function spellOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Makes untrusted text safe to print: joins it into one line, and escapes the control characters. */
export function inert(text: string): string {
  return text.trim().replace(/\s+/g, ' ').replace(UNSAFE, spellOut);
}

/** Like `inert`, but keeps line breaks and indentation. */
export function inertLines(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (found) => ('\n\t'.includes(found) ? found : spellOut(found)));
}

const MAX_DIAGNOSTIC_LINES = 20;
const MAX_DIAGNOSTIC_WIDTH = 400;

/** The end of a program's stderr, where a traceback names its cause, indented. */
export function diagnosticsText(stderr: string): string {
  const lines = inertLines(stderr).trimEnd().split('\n');
  const shown = lines.length > MAX_DIAGNOSTIC_LINES ? ['…', ...lines.slice(-MAX_DIAGNOSTIC_LINES)] : lines;
  return shown.map((line) => `  ${truncate(line, MAX_DIAGNOSTIC_WIDTH)}`).join('\n');
}

/** Indented JSON that is safe to print. It also escapes what JSON.stringify keeps, such as C1 control characters. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(UNSAFE, (found) =>
    found === '\n' ? found : spellOut(found),
  );
}

export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, spellOut);
}

export function dollars(usd: number | null): string {
  return usd === null ? 'unknown' : usdText(usd);
}

export function truncate(text: string, maxLength: number): string {
  const characters = [...text];
  return characters.length <= maxLength ? text : `${characters.slice(0, maxLength - 1).join('')}…`;
}

export function durationText(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms >= 3_600_000) return `${Math.floor(ms / 3_600_000)} h ${Math.floor(ms / 60_000) % 60} min`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}
