/** A sentence of the reply. A sentence is split again before words such as "but", "wait" and "actually". */
export type Clause = {
  /** The clause's words, numbers and punctuation marks, separated by single spaces, without the final full stop. */
  text: string;
  startsLine: boolean;
  isListItem: boolean;
  /** Whether the clause's line ends in closing punctuation or an emoji, and so was probably not cut off. */
  isPunctuated: boolean;
};

/** Longer clauses are not parsed, which bounds the time that the regular expressions can take. */
export const MAX_CLAUSE_CHARS = 1000;

const SENTENCE_END = /(?<=[.!?;])(?<!\be\.g\.|\bi\.e\.|\bvs\.) |\.{3}/;
const CLAUSE_BREAK =
  /(?<=[,:(-]) (?=(?:wait|actually|no [,-]|no wait|sorry|oops|i mean|or rather|make that|scratch that)(?: |$))| (?=(?:but|however|although) )/;
const TOKEN = /(?<![\p{L}\p{N}-])[-.](?=\d)[\d.]*\d|[\p{L}\p{N}]+(?:['.-][\p{L}\p{N}]+)*|[-,:()?=/+%&|<>]/gu;

export function splitClauses(text: string): Clause[] {
  return text.split('\n').flatMap((line) => {
    const isListItem = line.startsWith('- ');
    const isPunctuated = /(?:(?<!\.)\.|[!?)]|\p{Extended_Pictographic}) ?$/u.test(line);
    return line
      .slice(isListItem ? 2 : 0)
      .split(SENTENCE_END)
      .flatMap((sentence) => tokenise(sentence).split(CLAUSE_BREAK))
      .filter((clause) => clause !== '' || line === '.')
      .map((clause, index) => ({ text: clause, startsLine: index === 0, isListItem, isPunctuated }));
  });
}

function tokenise(sentence: string): string {
  const tokens = sentence.match(TOKEN) ?? [];
  const firstWord = tokens.findIndex((token) => /[\p{L}\p{N}]/u.test(token));
  if (firstWord === -1) return '';
  // Drop a leading colon (arrows have become colons by now), so that "-> 3" is read as "3".
  return tokens.slice(tokens[0] === ':' ? 1 : 0).join(' ');
}
