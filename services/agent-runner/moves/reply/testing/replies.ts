import { readFileSync } from 'node:fs';

/** `column` is what a careful reader takes from the reply, or null where it states no choice. */
export function loadReplies(set: string): { reply: string; column: number | null }[] {
  const text = readFileSync(new URL(`../fixtures/${set}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
