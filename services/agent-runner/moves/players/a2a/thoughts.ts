/** A2A has no field for reasoning, so each framework flags it in the metadata of a part, a message or an artifact. */
import type { Part } from '@a2a-js/sdk';

const THOUGHT = '(?:thoughts?|thinking|reasoning)';
/** Metadata keys that flag reasoning, such as ADK's `adk_thought: true`, `kagent_thought` and a plain `thought`. */
const FLAG = new RegExp(`(?:^|[_./:-]|^is)${THOUGHT}$`, 'i');
/** Metadata keys whose value may flag reasoning, such as Pydantic AI's `type: "thinking"`. */
const TYPE_KEY = /(?:type|kind)$/i;
const TYPE = new RegExp(`^${THOUGHT}$`, 'i');

/** A message or an artifact. */
export interface PartList {
  parts: readonly Part[];
  metadata?: Record<string, unknown>;
  name?: string;
}

export function separateThoughts(lists: readonly PartList[]): { answer: Part[]; thoughts: Part[] } {
  const separated = { answer: [] as Part[], thoughts: [] as Part[] };
  for (const { parts, metadata, name = '' } of lists) {
    const isAllThought = isFlagged(metadata) || TYPE.test(name);
    for (const part of parts)
      separated[isAllThought || isFlagged(part.metadata) ? 'thoughts' : 'answer'].push(part);
  }
  return separated;
}

function isFlagged(metadata: PartList['metadata']): boolean {
  return Object.entries(metadata ?? {}).some(([key, value]) => {
    if (value === true || value === 'true') return FLAG.test(key);
    return typeof value === 'string' && TYPE_KEY.test(key) && TYPE.test(value);
  });
}
