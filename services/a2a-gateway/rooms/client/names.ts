/** Generates member names from a context's digest, so that every replica generates the same name. */
import { MAX_MEMBER_NAME_CHARS } from '#contracts';

const MOODS =
  'Amber Bold Brisk Calm Clever Curious Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sunny Witty';
const ANIMALS =
  'Badger Crane Dolphin Finch Fox Gecko Hare Heron Ibis Lynx Marten Otter Owl Puffin Robin Wren';
const SUFFIX_CHARS = 4;

export function friendlyName(digest: string): string {
  const pick = (words: string, at: number): string | undefined =>
    words.split(' ')[Number.parseInt(digest.charAt(at), 16)];
  return `${pick(MOODS, 0)}${pick(ANIMALS, 1)}${Number.parseInt(digest.slice(2, 4), 16)}`;
}

/** The fallback name to use when `name` is taken. */
export function withSuffix(name: string, digest: string): string {
  const suffix = `-${digest.slice(-SUFFIX_CHARS)}`;
  if (name.endsWith(suffix)) return name;
  return name.slice(0, MAX_MEMBER_NAME_CHARS - suffix.length).replace(/[\ud800-\udbff]$/, '') + suffix;
}
