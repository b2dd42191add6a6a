/** Cutting text to a size in bytes of UTF-8, never inside a character. */

export function firstBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  let end = Math.min(bytes.length, maxBytes);
  while (continuesCharacter(bytes[end])) end--;
  return bytes.toString('utf8', 0, end);
}

export function lastBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  let start = Math.max(0, bytes.length - maxBytes);
  while (continuesCharacter(bytes[start])) start++;
  return bytes.toString('utf8', start);
}

function continuesCharacter(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0b1100_0000) === 0b1000_0000;
}
