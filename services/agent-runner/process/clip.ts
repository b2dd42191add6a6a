/** Cutting text to a size in bytes of UTF-8, never inside a character. */
import { StringDecoder } from 'node:string_decoder';

export function firstBytes(text: string, maxBytes: number): string {
  // StringDecoder leaves out a last character that the cut split, where `toString` would garble it.
  return new StringDecoder().write(Buffer.from(text).subarray(0, maxBytes));
}

export function lastBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  let start = Math.max(0, bytes.length - maxBytes);
  // Skip the bytes that continue a character, which start with the bits 10.
  while ((bytes[start] ?? 0) >> 6 === 0b10) start++;
  return bytes.toString('utf8', start);
}
