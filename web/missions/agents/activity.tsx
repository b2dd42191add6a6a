import type { ReactNode } from 'react';
import type { ActivityKind, MissionView, SquadEvent } from '#contracts';
import { useActivity } from '../../client/missions.ts';
import { TONES, type Tone } from '../../ui/badge.tsx';
import { Icon, type IconName } from '../../ui/icon.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { FeedView } from '../common/feed.tsx';
import { Timestamp } from '../common/labels.tsx';
import { LongText } from '../common/long-text.tsx';
import { nameOf } from '../common/wording.ts';

const KINDS: Record<ActivityKind, [name: string, icon: IconName, tone: Tone]> = {
  started: ['Started', 'play', 'good'],
  resumed: ['Resumed', 'again', 'good'],
  said: ['Said', 'speech', 'accent'],
  tool: ['Used a tool', 'terminal', 'neutral'],
  tool_failed: ['A tool failed', 'close', 'bad'],
  fresh_context: ['Began a fresh conversation', 'again', 'warn'],
  delayed: ['Delayed', 'pause', 'warn'],
  lost: ['Lost', 'alert', 'bad'],
  stopped: ['Stopped', 'pause', 'neutral'],
};

export function Activity({ mission, agentId }: { mission: MissionView; agentId?: string }): ReactNode {
  const authorOf = (id: string): string | false => !agentId && nameOf(mission, id);
  const empty = (
    <Placeholder icon="terminal" title="No activity yet">
      What is said, and each tool that is used, shows here as it happens.
    </Placeholder>
  );
  return (
    <FeedView feed={useActivity(mission.missionId, agentId)} what="the activity" empty={empty}>
      {(events) => (
        <ol aria-label="Activity" className="px-4 pt-1 pb-2">
          {events
            .filter((event) => event.type === 'agora.squad.activity')
            .map((event) => (
              <Entry key={event.data.seq} event={event} by={authorOf(event.data.agentId)} />
            ))}
        </ol>
      )}
    </FeedView>
  );
}

type ActivityEvent = Extract<SquadEvent, { type: 'agora.squad.activity' }>;

function Entry({ event, by }: { event: ActivityEvent; by: string | false }): ReactNode {
  const { kind, text } = event.data;
  const [name, icon, tone] = KINDS[kind];
  return (
    <li className="relative flex gap-3 pb-2.5 not-last:before:absolute not-last:before:top-6 not-last:before:bottom-0 not-last:before:left-3 not-last:before:border-l not-last:before:border-line">
      <span
        role="img"
        aria-label={name}
        title={name}
        className={`grid size-6 shrink-0 place-items-center rounded-full ${TONES[tone]}`}
      >
        <Icon name={icon} className="size-3" />
      </span>
      <div className="flex min-w-0 grow gap-x-3 pt-0.5 max-lg:flex-col">
        {by && <span className="shrink-0 truncate font-medium lg:w-24">{by}</span>}
        <div className="min-w-0">
          <LongText text={text} className={kind === 'tool' ? 'text-muted' : ''} />
        </div>
      </div>
      <span className="flex pt-1">
        <Timestamp at={event.time} />
      </span>
    </li>
  );
}
