/**
 * Renders an agent's Markdown safely: HTML stays text, images are not loaded, and only web and mail links are
 * kept. The parser is markdown-it, which crafted input cannot stall. Its tokens become React elements, never raw
 * HTML.
 */
import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, type ReactNode, useMemo } from 'react';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
/** The deepest nesting of Markdown that is rendered. Deeply nested emphasis would overflow the browser's stack. */
const MAX_DEPTH = 40;
/** The tag that each Markdown heading becomes. They are shifted down, because the page itself uses h1 and h2. */
const HEADINGS: Record<string, string> = { h1: 'h3', h2: 'h4', h3: 'h5', h4: 'h6', h5: 'h6' };

const parser = new MarkdownIt({ html: false, linkify: true });
// Link only addresses with a scheme, or a file name such as notes.md would become a link to a website.
parser.linkify.set({ fuzzyLink: false });

export function Markdown({ text }: { text: string }): ReactNode {
  return useMemo(() => <div className="markdown">{elementsOf(parser.parse(text, {}))}</div>, [text]);
}

function elementsOf(tokens: Token[]): ReactNode[] {
  const outer: { opening: Token; siblings: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  let depth = 0;
  const add = (node: ReactNode): void =>
    void nodes.push(createElement(Fragment, { key: nodes.length }, node));
  for (const token of tokens) {
    if (token.nesting === 0) add(leafOf(token));
    else if (token.nesting === 1 && ++depth <= MAX_DEPTH) {
      outer.push({ opening: token, siblings: nodes });
      nodes = [];
    } else if (token.nesting === -1 && depth-- <= MAX_DEPTH) {
      const { opening = token, siblings = [] } = outer.pop() ?? {};
      const element = containerOf(opening, nodes);
      nodes = siblings;
      add(element);
    }
  }
  return nodes;
}

function containerOf(token: Token, children: ReactNode[]): ReactNode {
  const attribute = (name: string): string => String(token.attrGet(name) ?? '');
  if (token.hidden) return children;
  switch (token.tag) {
    case 'a': {
      const href = attribute('href');
      if (!SAFE_LINK.test(href)) return children;
      return (
        <a
          href={href}
          title={href}
          target="_blank"
          rel="noopener noreferrer nofollow"
          className="link underline"
        >
          {children}
        </a>
      );
    }
    case 'table':
      return (
        <div className="overflow-x-auto rounded-lg border border-line">
          <table>{children}</table>
        </div>
      );
    case 'th':
    case 'td':
      return createElement(token.tag, { style: { textAlign: attribute('style').split(':')[1] } }, children);
    case 'ol':
      return <ol start={Number(attribute('start') || 1)}>{children}</ol>;
    default:
      return createElement(HEADINGS[token.tag] ?? token.tag, null, children);
  }
}

function leafOf({ type, content, children }: Token): ReactNode {
  switch (type) {
    case 'inline':
      return elementsOf(children ?? []);
    case 'image':
      return <span className="text-muted">[image{content && `: ${content}`}]</span>;
    case 'code_inline':
      return <code>{content}</code>;
    case 'code_block':
    case 'fence':
      return (
        <pre>
          <code>{content}</code>
        </pre>
      );
    case 'hr':
      return <hr />;
    case 'hardbreak':
      return <br />;
    case 'softbreak':
      return '\n';
    default:
      return content;
  }
}
