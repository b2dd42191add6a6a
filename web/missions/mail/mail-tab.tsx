import { type ReactNode, useState } from 'react';
import { counted, excerpt, type Message, type MissionView } from '#contracts';
import { useMessages } from '../../client/missions.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { FeedView } from '../common/feed.tsx';
import { Timestamp } from '../common/labels.tsx';
import { LongText } from '../common/long-text.tsx';
import { MissionLink, useMissionSearch } from '../common/mission-link.tsx';
import { Split } from '../common/split.tsx';
import { nameOf } from '../common/wording.ts';

const PREVIEW_CHARS = 120;

const TYPES: Record<Message['type'], [name: string, tone: Tone]> = {
  task: ['Task', 'neutral'],
  status: ['Status', 'neutral'],
  result: ['Result', 'accent'],
  error: ['Error', 'bad'],
};

export function MailTab({ mission }: { mission: MissionView }): ReactNode {
  const feed = useMessages(mission.missionId);
  const chosen = useMissionSearch().thread;
  // Remember the first thread that was shown, so that new mail does not switch threads while the user is reading.
  const [first, setFirst] = useState<string>();
  const newest = feed.query.data?.items[0]?.threadId;
  if (newest && !first) setFirst(newest);
  const selected = chosen ?? first;
  const empty = (
    <Placeholder icon="mail" title="No mail yet">
      What the agents write to each other, and to you, shows here.
    </Placeholder>
  );
  const list = (
    <FeedView feed={feed} what="the mail" empty={empty}>
      {(messages) => (
        <ul aria-label="Threads" className="p-1.5">
          {[...Map.groupBy(messages, ({ threadId }) => threadId)].map(([id, thread]) => (
            <li key={id}>
              <ThreadRow mission={mission} thread={thread} isCurrent={id === selected} />
            </li>
          ))}
        </ul>
      )}
    </FeedView>
  );
  if (!selected) return list;
  return (
    <Split list={list} selected={chosen}>
      <Conversation key={selected} mission={mission} threadId={selected} />
    </Split>
  );
}

/** A mail thread's subject. Mail about a task has the task's id as its thread id, and mail about the goal the mission's id. */
function subjectOf({ missionId, tasks }: MissionView, threadId: string): string | undefined {
  return threadId === missionId ? 'The goal' : tasks.find(({ taskId }) => taskId === threadId)?.title;
}

interface ThreadRowProps {
  mission: MissionView;
  /** The thread's messages, newest first. */
  thread: Message[];
  isCurrent: boolean;
}

function ThreadRow({ mission, thread, isCurrent }: ThreadRowProps): ReactNode {
  const [latest] = thread;
  if (!latest) return null;
  const subject = subjectOf(mission, latest.threadId);
  return (
    <MissionLink
      to={{ thread: latest.threadId }}
      isCurrent={isCurrent}
      className="block rounded-lg px-2.5 py-2 -outline-offset-2 hover:bg-page aria-[current]:bg-accent/12"
    >
      <span className="flex items-center gap-2">
        <Parties mission={mission} message={latest} />
        <span title={counted(thread.length, 'message')} className="grow text-xs text-muted tabular-nums">
          {thread.length > 1 && thread.length}
        </span>
        <Timestamp at={latest.createdAt} />
      </span>
      {subject && <span className="block truncate">{subject}</span>}
      <span className="block truncate text-muted">{excerpt(latest.content, PREVIEW_CHARS)}</span>
    </MissionLink>
  );
}

function Parties({ mission, message }: { mission: MissionView; message: Message }): ReactNode {
  return (
    <span className="flex min-w-0 items-center gap-1 font-semibold">
      <span className="truncate">{nameOf(mission, message.fromAgent)}</span>
      <Icon name="next" className="size-3 text-muted" />
      <span className="sr-only"> to </span>
      <span className="truncate">{nameOf(mission, message.toAgent)}</span>
    </span>
  );
}

function Conversation({ mission, threadId }: { mission: MissionView; threadId: string }): ReactNode {
  const empty = (
    <Placeholder icon="mail" title="No such thread">
      Choose one from the list.
    </Placeholder>
  );
  return (
    <FeedView feed={useMessages(mission.missionId, threadId)} what="the thread" empty={empty} olderAt="top">
      {(messages) => (
        <ol aria-label="Thread" className="divide-y divide-line">
          {messages.toReversed().map((message) => (
            <li key={message.messageId} className="space-y-1.5 p-4">
              <div className="flex items-baseline justify-between gap-3">
                <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
                  <Parties mission={mission} message={message} />
                  <Badge tone={TYPES[message.type][1]}>{TYPES[message.type][0]}</Badge>
                  {message.priority === 'high' && <Badge tone="warn">High priority</Badge>}
                  {message.priority === 'low' && <Badge>Low priority</Badge>}
                </div>
                <Timestamp at={message.createdAt} />
              </div>
              <LongText text={message.content} />
            </li>
          ))}
        </ol>
      )}
    </FeedView>
  );
}
