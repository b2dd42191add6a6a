/** `Write`: turns the new text into bytes, in the format of the file that it replaces. */
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { accept, type Result, refuse } from '#contracts';
import { decodeText } from '#kit';
import { withLineEnds } from './edit.ts';
import { ambiguityOf, encodeText, textFileOf } from './text-file.ts';
import { withinTime } from './within-time.ts';

interface Encodings {
  /** The encoding that the `Write` asks for. */
  given: string | undefined;
  /** The encoding in which the agent read the file. */
  readAs: string | undefined;
}

/** Encodes `content` with the encoding and line endings of `replaced`, the old bytes (empty for a new file). */
export function rewritten(replaced: Buffer, content: string, { given, readAs }: Encodings): Result<Buffer> {
  const plain = textFileOf(replaced);
  const file = plain && !plain.isAmbiguous ? plain : textFileOf(replaced, given ?? readAs);
  if (file?.isAmbiguous && /\P{ASCII}/u.test(content))
    return refuse(409, `Nothing was changed. ${ambiguityOf(file)}`);
  const encoding = given ?? file?.encoding ?? 'utf-8';
  // `Read` does not show line endings, so \n stands for the file's own. Content that contains \r is taken literally.
  const old = file?.text ?? '';
  const isLiteral = content.includes('\r') || !old.includes('\r');
  const text = isLiteral ? content : withinTime(() => withLineEnds(content, old, 0, old.length));
  if (text === null) return refuse(413, 'That is too much to replace at once. Use Edit.');
  const needsMark = getBOMEncoding(replaced) === encoding && !text.startsWith('\ufeff');
  const bytes = exactBytes(needsMark ? `\ufeff${text}` : text, encoding);
  if (bytes) return accept(Buffer.from(bytes));
  const lacking = [...new Set(text)].find((char) => !exactBytes(char, encoding));
  return refuse(
    400,
    `Nothing was changed: ${encoding} lacks ${JSON.stringify(lacking ?? text[0])}. Leave that out, or give utf-8 as encoding to convert the file.`,
  );
}

/** Encodes the text. Null if the encoding lacks a character, even one for which it would substitute a lookalike. */
function exactBytes(text: string, encoding: string): Uint8Array | null {
  const bytes = encodeText(text, encoding);
  return bytes && (encoding.startsWith('utf-') || decodeText(bytes, encoding) === text) ? bytes : null;
}
