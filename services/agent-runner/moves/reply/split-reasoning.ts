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
  role: 'start' | 'end' | 'weakEnd';
  from: number;
  to: number;
}

/** Splits a model's text into reasoning and answer, for servers that return both in one field. Takes linear time. */
export function splitReasoning(written: string): SplitReply {
  const text = dropTerminalCodes(written);
  const pieces: { text: string; isReasoning: boolean }[] = [];
  /** All pieces before this index are reasoning, because an end marker with no start marker followed them. */
  let answerFrom = 0;
  let open: Family | null = null;
  let position = 0;
  for (const { family, role, from, to } of markersIn(text)) {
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

/** All markers, sorted by position. Of those that start at the same position, the longest comes first. */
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
