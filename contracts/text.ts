/** Small helpers for text, which every part of Agora uses. */
import type { z } from 'zod';

/** Undefined unless the text is JSON, and of this shape if a schema is given. */
export function parseJson<Value = unknown>(text: string, schema?: z.ZodType<Value>): Value | undefined {
  try {
    const value = JSON.parse(text);
    return schema ? schema.parse(value) : value;
  } catch {
    return undefined;
  }
}

/** Such as "1 game" or "2 games". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Puts an apostrophe before an id such as `012345678901` or `12e456789012`, which a spreadsheet would change. */
export function markedIfNumeric(text: string): string {
  return text.replace(/^(?=.{12}$)\d+(e\d+)?$/, "'$&");
}
