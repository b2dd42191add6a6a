import { createHash } from 'node:crypto';
import { memberNameSchema } from '#contracts';
import { quoted } from './answer.ts';

const RESERVED = ['greeter', 'oracle', 'barista', 'system', 'server', 'admin', 'moderator', 'playground'];

/** For each Latin letter, the characters that look like it in lower or upper case. */
const LOOKALIKES = {
  a: 'аαɑ',
  b: 'вβ',
  c: 'с',
  d: 'ԁ',
  e: 'еε',
  g: 'ɡ',
  h: 'нһη',
  i: 'іιı',
  j: 'јϳ',
  k: 'кκ',
  l: 'ӏ',
  m: 'мμ',
  n: 'ν',
  o: 'оο',
  p: 'рρ',
  q: 'ԛ',
  s: 'ѕ',
  t: 'тτ',
  w: 'ԝ',
  x: 'хχ',
  y: 'уүυ',
  z: 'ζ',
  '-': '‐‒–—−',
};
const PLAIN = new Map(
  Object.entries(LOOKALIKES).flatMap(([plain, others]) =>
    [...others].map((other) => [other, plain] as const),
  ),
);

/** Normalises a name for comparison, removing case, accents, invisible characters and lookalike letters. */
function foldName(name: string): string {
  const bare = name
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, '');
  const plain = [...bare].map((char) => PLAIN.get(char) ?? char).join('');
  return plain.replace(/[\s\u2800]+/g, ' ').trim();
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

/** The key of a name in the members' bucket. Names that look alike share a key. */
export function nameKey(name: string): string {
  return `v1.${digest(foldName(name))}`;
}

export const freeNameSchema = memberNameSchema
  .refine((name) => foldName(name) !== '', 'a name needs a visible character')
  .refine(
    (name) => !/[\u2028-\u202e\u2066-\u2069]/.test(name),
    'a name holds no line break, and nothing that turns the direction of text',
  )
  .refine((name) => !RESERVED.includes(foldName(name)), {
    error: ({ input }) => `${quoted(String(input))} is reserved, as are all of ${RESERVED.join(', ')}`,
  });
