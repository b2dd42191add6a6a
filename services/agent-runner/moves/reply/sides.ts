import { opponentOf, type Player } from '#contracts';

const DECLARATION =
  /\b(?:i am|i'm|playing as|(?<=^|\. )as)(?: playing)?(?: player)? ([xo])(?=[.,;:!]| and| so|$)/gm;

/** If the reply says "I am X", rewrites "X should play" as "I should play" and "for X" as "for me". */
export function ownSideAsFirstPerson(text: string): string {
  const sides = new Set([...text.matchAll(DECLARATION)].map((match) => match[1]));
  if (sides.size !== 1) return text;
  const [side] = sides;
  return text
    .replace(new RegExp(`\\b${side} (?:plays|chooses|(?:should|must|will) play)\\b`, 'g'), 'i should play')
    .replace(new RegExp(`\\bfor ${side}\\b(?!')`, 'g'), 'for me');
}

/** Rewrites "for player O" in X's reply as "for the opponent", so that advice for O is not read as X's choice. */
export function nameOpponent(text: string, side: Player | undefined): string {
  if (!side) return text;
  return text.replace(
    new RegExp(`\\bfor player '?${opponentOf(side).toLowerCase()}\\b(?!'s)'?`, 'g'),
    'for the opponent',
  );
}
