import { matchesOf } from './patterns.ts';
import { dropTerminalCodes } from './plain-text.ts';
import { FAMILIES, type Family } from './reasoning-markers.ts';

export interface SplitReply {
  /** What is left outside the reasoning. A text with no markers is given back unchanged. */
  answer: string;
  /** Empty when there is none. */
  reasoning: string;
  /**
   * `cut_off`: the text ends inside its reasoning. `merged`: the server dropped the marker that ends the
   * reasoning, so any answer is lost in it.
   */
  ending: 'complete' | 'cut_off' | 'merged';
}

interface Marker {
  family: Family;
  role: 'start' | 'end' | 'weakEnd';
  from: number;
  to: number;
}

/** Separates the reasoning that a server left in a model's text from its answer, in linear time. */
export function splitReasoning(written: string): SplitReply {
  const text = dropTerminalCodes(written);
  const pieces: { text: string; isReasoning: boolean }[] = [];
  /** The pieces before this one are reasoning, because an end that had no start followed them. */
  let answerFrom = 0;
  let open: Family | null = null;
  let position = 0;
  for (const { family, role, from, to } of markersIn(text)) {
    // Inside reasoning, another family's markers are only words that the model thought.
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

/** In the order of the text, and the longest first where several begin at one place. */
function markersIn(text: string): Marker[] {
  return FAMILIES.flatMap((family) => markersOf(family, text)).sort((a, b) => a.from - b.from || b.to - a.to);
}

function markersOf(family: Family, text: string): Marker[] {
  const find = (role: Marker['role']): Marker[] => {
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
