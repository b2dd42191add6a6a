/** A mission's file as text. Its encoding comes from its byte order mark or from the caller, and is never guessed. */
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { accept, type Result, refuse } from '#contracts';
import { decodeText } from '#kit';

const MULTIBYTE_ENCODINGS = ['big5', 'euc-jp', 'euc-kr', 'gb18030', 'gbk', 'shift_jis'];
/** iso-2022-jp is stateful, so a part of a file cannot be replaced alone. "replacement" decodes to no text. */
const UNUSABLE_ENCODINGS = ['iso-2022-jp', 'replacement'];
const SUGGESTED_ENCODINGS = ['windows-1252', 'shift_jis', 'gbk', 'windows-1251'];
const SAMPLE_BYTES = 80;

export interface TextFile {
  bytes: Buffer;
  /** The decoded content, without the byte order mark. */
  text: string;
  encoding: string;
  /** Whether the file is not UTF-8 and its encoding is unknown, so that only its ASCII characters can be trusted. */
  isAmbiguous: boolean;
}

export function encodingNamed(label: string | undefined): Result<string | undefined> {
  if (!label) return accept(undefined);
  const encoding = normalizeEncoding(label);
  return encoding && !UNUSABLE_ENCODINGS.includes(encoding)
    ? accept(encoding)
    : refuse(
        400,
        `The encoding ${JSON.stringify(label)} is not supported. Give one such as utf-8, utf-16le, ${SUGGESTED_ENCODINGS.join(', ')}.`,
      );
}

/** Decodes a file by its byte order mark, or else the `given` encoding, or else as UTF-8. Null for a binary file. */
export function textFileOf(bytes: Buffer, given?: string): TextFile | null {
  const known = getBOMEncoding(bytes) ?? given;
  const text = decodeText(bytes, known);
  if (text.includes('\0')) return null;
  return { bytes, text, encoding: known ?? 'utf-8', isAmbiguous: !known && !isUtf8(bytes) };
}

/** A message for the model that shows the first line that is not UTF-8 in several encodings, so it can pick one. */
export function ambiguityOf({ bytes }: TextFile): string {
  let start = 0;
  let line = 1;
  for (let end = bytes.indexOf('\n'); end >= 0 && isUtf8(bytes.subarray(start, end)); line++) {
    start = end + 1;
    end = bytes.indexOf('\n', start);
  }
  const firstDoubt = start + bytes.subarray(start).findIndex((byte) => byte > 0x7f);
  const from = Math.max(start, firstDoubt - SAMPLE_BYTES / 2);
  const sample = bytes.subarray(from, from + SAMPLE_BYTES);
  const readings = SUGGESTED_ENCODINGS.map(
    (encoding) => `${JSON.stringify(linesOf(decodeText(sample, encoding))[0])} in ${encoding}`,
  );
  return `The file is not valid UTF-8, and does not say what its encoding is. Line ${line} reads ${readings.join(', ')}. Give the right one as encoding, or utf-8 if the file only has stray bytes.`;
}

/** Encodes the text as bytes. Null if the encoding lacks one of its characters. */
export function encodeText(text: string, encoding: string): Uint8Array | null {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-16le') return Buffer.from(text, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  const createEncoder = MULTIBYTE_ENCODINGS.includes(encoding)
    ? createMultibyteEncoder
    : createSinglebyteEncoder;
  try {
    return createEncoder(encoding)(text);
  } catch {
    return null;
  }
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}
