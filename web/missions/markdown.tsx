/** An agent's Markdown. HTML in it stays text, it loads nothing, and it links only to the web or to mail. */
import { CatchBoundary } from '@tanstack/react-router';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { LongText } from './long-text.tsx';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

const COMPONENTS: Components = {
  // The page has the first two levels.
  h1: 'h3',
  h2: 'h4',
  h3: 'h5',
  h4: 'h6',
  h5: 'h6',
  a: ({ href = '', children }) =>
    SAFE_LINK.test(href) ? (
      <a
        href={href}
        title={href}
        target="_blank"
        rel="noopener noreferrer nofollow"
        className="link underline"
      >
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  table: ({ children }) => (
    <div className="overflow-x-auto rounded-lg border border-line">
      <table>{children}</table>
    </div>
  ),
};

function Rendered({ text }: { text: string }): ReactNode {
  return (
    // Nesting that is deep enough overflows the parser's stack.
    <CatchBoundary getResetKey={() => text} errorComponent={() => <LongText text={text} />}>
      <div className="markdown">
        <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </div>
    </CatchBoundary>
  );
}

export const Markdown = memo(Rendered);
