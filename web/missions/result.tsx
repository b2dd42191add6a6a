import type { ReactNode } from 'react';
import { Icon } from '../ui/icon.tsx';
import { Panel } from '../ui/page.tsx';
import { Markdown } from './markdown.tsx';

export function Result({ text, hasFailed }: { text: string; hasFailed: boolean }): ReactNode {
  // Half of a surrogate pair cannot be put in a URL.
  const download = (
    <a
      href={`data:text/markdown;charset=utf-8,${encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd'))}`}
      download="result.md"
      className="link flex items-center gap-1.5"
    >
      <Icon name="download" className="size-3.5" />
      Markdown
    </a>
  );
  return (
    <Panel title={hasFailed ? 'Why it failed' : 'Result'} aside={!hasFailed && download}>
      <div className="p-4 sm:px-6 sm:py-5">
        <Markdown text={text} />
      </div>
    </Panel>
  );
}
