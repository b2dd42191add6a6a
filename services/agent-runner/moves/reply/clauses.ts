/** A sentence, or a part of one that turns against the part before it. */
export type Clause = {
  /** Words, numbers and punctuation, with one space between them and no closing full stop. */
  text: string;
  startsLine: boolean;
  isListItem: boolean;
  /** Its line ends as a finished sentence does. */
  isPunctuated: boolean;
};

/** Bounds the work of the patterns that read a clause. */
export const MAX_CLAUSE_CHARS = 1000;

const SENTENCE_END = /(?<=[.!?;])(?<!\be\.g\.|\bi\.e\.|\bvs\.) |\.{3}/;
const TURN =
  /(?<=[,:(-]) (?=(?:wait|actually|no [,-]|no wait|sorry|oops|i mean|or rather|make that|scratch that)(?: |$))| (?=(?:but|however|although) )/;
const TOKEN = /(?<![\p{L}\p{N}-])[-.](?=\d)[\d.]*\d|[\p{L}\p{N}]+(?:['.-][\p{L}\p{N}]+)*|[-,:()?=/+%&|<>]/gu;

export function splitClauses(text: string): Clause[] {
  return text.split('\n').flatMap((line) => {
    const isListItem = line.startsWith('- ');
    const isPunctuated = /(?:(?<!\.)\.|[!?)]|\p{Extended_Pictographic}) ?$/u.test(line);
    return line
      .slice(isListItem ? 2 : 0)
      .split(SENTENCE_END)
      .flatMap((sentence) => tokenise(sentence).split(TURN))
      .filter((clause) => clause !== '' || line === '.')
      .map((clause, index) => ({ text: clause, startsLine: index === 0, isListItem, isPunctuated }));
  });
}

function tokenise(sentence: string): string {
  const tokens = sentence.match(TOKEN) ?? [];
  const firstWord = tokens.findIndex((token) => /[\p{L}\p{N}]/u.test(token));
  if (firstWord === -1) return '';
  // An arrow or a colon that opens a line only points at what follows.
  return tokens.slice(tokens[0] === ':' ? 1 : 0).join(' ');
}
