/** Size limits for the text that users and agents write. Even escaped as JSON, each fits one NATS message. */
import { z } from 'zod';

export const MAX_TITLE_CHARS = 200;
export const MAX_NOTE_CHARS = 2000;
/** The limit for a goal, a task's description, a question or an answer. */
export const MAX_BRIEF_CHARS = 16_000;
/** The limit for a mail, the result of a task or a mission, and the content of one `Write` call. */
export const MAX_BODY_CHARS = 100_000;

export function textSchema(maxChars: number): z.ZodString {
  return z
    .string('must be text')
    .max(maxChars, `must be at most ${maxChars} characters; put anything longer in a file`);
}

export function filledTextSchema(maxChars: number): z.ZodString {
  return textSchema(maxChars).regex(/\S/, 'must not be empty');
}

/** The start of a text, on one line. */
export function excerpt(text: string, maxChars: number): string {
  const line = text
    .slice(0, maxChars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  const isWhole = line.length <= maxChars && text.length <= maxChars * 4;
  return isWhole ? line : `${line.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
