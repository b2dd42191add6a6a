import { runInNewContext } from 'node:vm';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { convert } from 'html-to-text';
import { accept, excerpt, MAX_TITLE_CHARS, type Result, refuse } from '#contracts';
import { decodeText } from '#kit';

const HTML = /^(text\/html|application\/xhtml\+xml)/i;
const TEXT = /^text\/|^application\/([\w.-]+\+)?(json|x-ndjson|xml|yaml|javascript)\b/i;
const CHARSET = /charset\s*=\s*["']?([\w-]+)/i;
const SNIFFED_BYTES = 1024;
const MAX_NESTING = 200;
/** The time limit for turning a page's HTML into text. That blocks the event loop, and so delays lease renewals. */
const MAX_CONVERSION_MS = 2000;
const UNREAD = ['script', 'style', 'noscript', 'template', 'svg', 'img', 'nav', 'iframe', 'select'];
const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

/** The body of a response as a model can read it. Links keep their addresses. */
export function readableText(body: Buffer, contentType: string, url: string): Result<string> {
  const start = body.toString('latin1', 0, SNIFFED_BYTES);
  const isHtml = contentType ? HTML.test(contentType) : /^\s*<(!doctype )?html/i.test(start);
  if (!isHtml && (contentType ? !TEXT.test(contentType) : start.includes('\0'))) {
    const kind = excerpt(contentType, MAX_TITLE_CHARS) || 'binary';
    return refuse(415, `The page is ${kind}. Only text, JSON and HTML can be read.`);
  }
  const declared = (CHARSET.exec(contentType) ?? (isHtml ? CHARSET.exec(start) : null))?.[1];
  const text = decodeText(body, normalizeEncoding(declared ?? '') ?? undefined);
  if (!isHtml) return accept(text);
  try {
    // The VM context is used only for its timeout. No script of the page is run.
    return accept(
      runInNewContext('run()', { run: () => fromHtml(text, url) }, { timeout: MAX_CONVERSION_MS }),
    );
  } catch {
    return refuse(422, "The page's HTML is too tangled to turn into text.");
  }
}

function fromHtml(html: string, url: string): string {
  const pathRewrite = (link: string): string =>
    link.startsWith('#') ? link : (URL.parse(link, url)?.href ?? link);
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: MAX_NESTING },
    selectors: [
      ...UNREAD.map((selector) => ({ selector, format: 'skip' })),
      ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false } })),
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true, pathRewrite } },
      // Put each table row on one line. Aligning the columns would spend tokens on padding.
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['th', 'td'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    ],
  });
}
