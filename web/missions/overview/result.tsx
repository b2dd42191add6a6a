import type { ReactNode } from 'react';
import { textUrl } from '../../export/text-url.ts';
import { Icon } from '../../ui/icon.tsx';
import { Panel } from '../../ui/page.tsx';
import { Markdown } from '../common/markdown.tsx';

export function Result({ text, hasFailed }: { text: string; hasFailed: boolean }): ReactNode {
  const download = (
    <a href={textUrl(text, 'text/markdown')} download="result.md" className="link flex items-center gap-1.5">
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
