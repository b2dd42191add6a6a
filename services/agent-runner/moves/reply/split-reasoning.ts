import { matchesOf } from './patterns.ts';
import { dropTerminalCodes } from './plain-text.ts';
import { FAMILIES, type Family } from './reasoning-markers.ts';

export interface SplitReply {
  /** The text outside the reasoning. If there are no reasoning markers, this is the whole text, unchanged. */
  answer: string;
  /** The text inside the reasoning markers, or '' if there is none. */
  reasoning: string;
  /**
   * `cut_off`: the text ends in the middle of the reasoning. `merged`: the server dropped the marker that ends the
   * reasoning, so the answer cannot be separated from the reasoning.
   */
  ending: 'complete' | 'cut_off' | 'merged';
}

interface Marker {
  family: Family;
  role: 'start' | 'end' | 'weakEnd' | 'repeatedEnd';
  from: number;
  to: number;
}

const TAG = /<[^<>\n]{1,40}>/g;
/** The character or word before a marker that the model only writes about, as in "I should end with </think>". */
const BEFORE_MENTION = /(?:\p{L} |[`'"(])$/u;

/** Splits a model's text into reasoning and answer, for servers that return both in one field. Takes linear time. */
export function splitReasoning(written: string): SplitReply {
  const text = dropTerminalCodes(written);
  const pieces: { text: string; isReasoning: boolean }[] = [];
  /** All pieces before this index are reasoning, because an end marker with no start marker followed them. */
  let answerFrom = 0;
  let open: Family | null = null;
  let position = 0;
  for (const { family, role, from, to } of markRepeatedEnds(markersIn(text), text)) {
    // Inside reasoning, only an end marker of the same family counts. Other markers are part of the reasoning's text.
    const applies: boolean = open ? family === open && role !== 'start' : role !== 'weakEnd';
    if (from < position || !applies) continue;
    pieces.push({ text: text.slice(position, from), isReasoning: open !== null });
    if (!open && role === 'end') answerFrom = pieces.length;
    open = role === 'start' ? family : null;
    position = to;
  }
  if (pieces.length === 0) return { answer: written, reasoning: '', ending: 'complete' };
  pieces.push({ text: text.slice(position), isReasoning: open !== null });
  const textsOf = (wantsReasoning: boolean): string[] =>
    pieces
      .filter(({ isReasoning }, index) => (isReasoning || index < answerFrom) === wantsReasoning)
      .map((piece) => piece.text.trim())
      .filter(Boolean);
  return { answer: textsOf(false).join('\n'), reasoning: textsOf(true).join('\n\n'), ending: endingOf(open) };
}

/**
 * Finds the end markers that a model repeats after its answer, as in `<think>…</think>3</think>`. The answer there is 3,
 * as it is for vLLM and llama.cpp. A repeated marker that has text after it is an ordinary end of reasoning.
 */
function markRepeatedEnds(markers: Marker[], text: string): Marker[] {
  const spelling = ({ from, to }: Marker): string => text.slice(from, to);
  let count = markers.length;
  for (let end = text.length; count > 1; count -= 1) {
    const [previous, last] = markers.slice(count - 2, count) as [Marker, Marker];
    // Two families can match the same characters, which is one marker and no repetition.
    const isRepeated =
      last.role === 'end' && previous.to <= last.from && spelling(last) === spelling(previous);
    const isMention = BEFORE_MENTION.test(text.slice(Math.max(0, previous.from - 2), previous.from));
    const hasTextAfter = text.slice(last.to, end).replace(TAG, '').trim() !== '';
    if (!isRepeated || isMention || hasTextAfter) break;
    end = last.from;
  }
  return markers.map((marker, index) => (index < count ? marker : { ...marker, role: 'repeatedEnd' }));
}

/** All markers, sorted by position. Of those that start at the same position, the longest comes first. */
function markersIn(text: string): Marker[] {
  return FAMILIES.flatMap((family) => markersOf(family, text)).sort((a, b) => a.from - b.from || b.to - a.to);
}

function markersOf(family: Family, text: string): Marker[] {
  const find = (role: 'start' | 'end' | 'weakEnd'): Marker[] => {
    const pattern = family[role];
    const matches = pattern ? matchesOf(pattern, text) : [];
    return matches.map(({ 0: found, index }) => ({ family, role, from: index, to: index + found.length }));
  };
  const ends = find('end');
  const lastEnd = ends.at(-1)?.from ?? -1;
  const starts = find('start').filter(({ to }) => family.withoutEnd !== 'prose' || to <= lastEnd);
  return [...starts, ...ends, ...find('weakEnd')];
}

function endingOf(open: Family | null): SplitReply['ending'] {
  if (!open) return 'complete';
  return open.withoutEnd === 'merged' ? 'merged' : 'cut_off';
}
