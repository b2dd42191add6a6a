import { Link } from '@tanstack/react-router';
import { memo, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Button } from '../ui/controls.tsx';
import { formatDate } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { keyOf, type Line } from './lines.ts';

const AT_THE_END_PX = 40;

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

/** A room's messages. The list stays scrolled to the latest message, unless the reader has scrolled up. */
export function ChatLog({ lines, ownName }: { lines: readonly Line[]; ownName?: string }): ReactNode {
  const log = useRef<HTMLDivElement>(null);
  const [isFollowing, setFollowing] = useState(true);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    const element = log.current;
    if (!element || !isFollowing) return;
    const follow = (): void => element.scrollTo({ top: element.scrollHeight });
    follow();
    // Scroll again when the log shrinks, as it does when a notice or a phone's keyboard appears.
    const resizes = new ResizeObserver(follow);
    resizes.observe(element);
    return () => resizes.disconnect();
  });
  return (
    <div className="relative h-full">
      <div
        ref={log}
        role="log"
        aria-live="polite"
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          if (scrollHeight - scrollTop - clientHeight < AT_THE_END_PX) setFollowing(true);
          else if (scrollTop < lastTop.current) setFollowing(false);
          lastTop.current = scrollTop;
        }}
        className="relative flex h-full flex-col gap-0.5 overflow-y-auto p-2 -outline-offset-2 *:first:mt-auto"
      >
        {lines.length === 0 && (
          <div className="mb-auto">
            <Placeholder icon="speech" title="Nothing has been said here">
              Join below and say hello, or connect a bot.
            </Placeholder>
          </div>
        )}
        {lines.map((line) => (
          <ChatLine key={keyOf(line)} line={line} isOwn={line.agentName === ownName} />
        ))}
      </div>
      {!isFollowing && (
        <Button
          onClick={() => setFollowing(true)}
          className="absolute bottom-3 left-1/2 h-8 -translate-x-1/2 rounded-full text-xs shadow-md"
        >
          <Icon name="down" className="size-3.5" />
          Latest
        </Button>
      )}
    </div>
  );
}

const ChatLine = memo(function ChatLine({ line, isOwn }: { line: Line; isOwn: boolean }): ReactNode {
  const time = Date.parse(line.timestamp);
  const tint = { whisper: 'bg-accent/10', system: 'bg-sunken' }[line.type as string] ?? '';
  return (
    <div data-kind={line.type} className={`flex shrink-0 items-baseline gap-3 rounded-md px-2 py-1 ${tint}`}>
      <p className="max-h-80 min-w-0 flex-1 overflow-y-auto whitespace-pre-wrap wrap-anywhere">
        <Words line={line} isOwn={isOwn} />
      </p>
      {Number.isFinite(time) && (
        <time
          aria-hidden="true"
          dateTime={line.timestamp}
          title={formatDate(line.timestamp)}
          className="shrink-0 text-xs text-muted tabular-nums"
        >
          {timeFormat.format(time)}
        </time>
      )}
    </div>
  );
});

function Words({ line, isOwn }: { line: Line; isOwn: boolean }): ReactNode {
  const name = <bdi className={`font-semibold ${isOwn ? 'text-accent' : ''}`}>{line.agentName}</bdi>;
  const content = <bdi>{line.content}</bdi>;
  const { matchId } = line;
  switch (line.type) {
    case 'say':
      return (
        <>
          {name}: {content}
        </>
      );
    case 'emote':
      return (
        <i>
          {name} {content}
        </i>
      );
    case 'whisper':
      return (
        <>
          <Icon name="lock" className="mr-1.5 inline size-3.5 align-[-0.125em] text-accent" />
          {line.to ? 'You whisper to ' : name}
          {line.to ? <bdi className="font-semibold">{line.to}</bdi> : ' whispers to you'}: {content}
        </>
      );
    default:
      return (
        <span className="text-muted">
          {content}{' '}
          {matchId && (
            <Link to="/matches/$id" params={{ id: matchId }} className="link whitespace-nowrap">
              See the match
            </Link>
          )}
        </span>
      );
  }
}
