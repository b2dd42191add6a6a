import { attempt } from 'es-toolkit';
import { startOfLastPart } from './last-part.ts';
import { anyOf } from './patterns.ts';

const CHOICE_KEY = new RegExp(
  `^(?:${anyOf('my|final|best|chosen|selected|next')}[ _-]?)?` +
    `${anyOf('column|col|move|answer|choice|action')}(?:[ _-]?${anyOf('index|number|choice')})?$`,
);
/** Matches the JSON keys under which a CLI's output or a tool call carries the answer. */
const WRAPPER_KEY = /^(?:result|response|text|content|output|arguments|parameters|input)$/;
const OBJECT_START = /^\{\s?["']?[\w -]{1,40}["']? ?:/;
const MAX_DEPTH = 4;

/**
 * Replaces each JSON object in the text with the answers in its fields, such as `column` or `move`, and drops the other
 * fields. Returns null if an object is never closed, which means that the reply was cut off.
 */
export function flattenJson(text: string): string | null {
  const parts: string[] = [];
  let copied = startOfLastPart(text);
  for (const [start, end] of outermostBraces(text)) {
    if (end !== undefined && end <= copied) continue;
    const source = text.slice(start, end);
    if (!OBJECT_START.test(source)) continue;
    if (end === undefined) return null;
    const object = parseLeniently(source);
    if (object === null) continue;
    parts.push(text.slice(copied, start), ' ', answersIn(object, 0).join('\n'), '\n');
    copied = end;
  }
  return parts.join('') + text.slice(copied);
}

function* outermostBraces(text: string): Generator<[start: number, end: number | undefined]> {
  let depth = 0;
  let start = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === '{' && depth++ === 0) start = index;
    if (brace === '}' && depth > 0 && --depth === 0) yield [start, index + 1];
  }
  if (depth > 0) yield [start, undefined];
}

/** Parses JSON, and also accepts single quotes, unquoted keys, line breaks in strings and a trailing comma. */
function parseLeniently(source: string): object | null {
  const repaired = source
    .replaceAll("'", '"')
    .replace(/([{,]\s?)(\w{1,40}):/g, '$1"$2":')
    .replace(/,\s?\}/g, '}');
  const parse = (json: string): object | null => attempt(() => JSON.parse(json))[1];
  return parse(source.replaceAll('\n', ' ')) ?? parse(repaired);
}

function answersIn(object: object, depth: number): string[] {
  const fields: [string, unknown][] = Object.entries(object);
  if (depth > MAX_DEPTH || fields.some(isErrorField)) return [];
  return fields.flatMap(([key, value]) => {
    const isChoice = CHOICE_KEY.test(key);
    if (!isChoice && !WRAPPER_KEY.test(key)) return [];
    if (Array.isArray(value)) return isChoice ? [`(answer: ${value.filter(isScalar).join(' or ')})`] : [];
    if (typeof value === 'object' && value !== null) return answersIn(value, depth + 1);
    if (!isScalar(value)) return [];
    return [isChoice ? `(answer: ${value})` : String(value)];
  });
}

/** Whether the field marks its object as an error, such as one at `{"line": 1, "column": 5}`, and not a move. */
function isErrorField([key, value]: [string, unknown]): boolean {
  if (key === 'line') return isScalar(value) && /^\d+$/.test(String(value));
  return /^(?:error|is_error)$/.test(key) && Boolean(value);
}

function isScalar(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}
