/** Decodes text with a library, because Node 20 reads Windows-1252 as Latin-1 and so loses the euro sign. */
import { legacyHookDecode } from '@exodus/bytes/encoding.js';

/**
 * Decodes as the Encoding Standard does: a byte order mark overrides `encoding` and is dropped, and a byte that does
 * not fit becomes U+FFFD. Nothing is guessed.
 */
export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  return legacyHookDecode(bytes, encoding);
}

/** The size of a value when it is written as JSON. */
export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
