import type { ReactNode } from 'react';
import type { Checkpoint, MissionView } from '#contracts';
import { useCheckpoints } from '../../client/missions.ts';
import { Badge } from '../../ui/badge.tsx';
import { formatCount } from '../../ui/format.ts';
import { Icon } from '../../ui/icon.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { FeedView } from '../common/feed.tsx';
import { Timestamp } from '../common/labels.tsx';
import { LongText } from '../common/long-text.tsx';
import { nameOf } from '../common/wording.ts';

export function Checkpoints({ mission, agentId }: { mission: MissionView; agentId?: string }): ReactNode {
  const empty = (
    <Placeholder icon="flag" title="No checkpoints yet">
      An agent saves its progress in checkpoints, and resumes from the latest one if its conversation is lost.
    </Placeholder>
  );
  return (
    <FeedView feed={useCheckpoints(mission.missionId, agentId)} what="the checkpoints" empty={empty}>
      {(checkpoints) => (
        <ol aria-label="Checkpoints" className="divide-y divide-line border-y border-line">
          {checkpoints.map((checkpoint) => (
            <li key={checkpoint.checkpointId}>
              <details className="group">
                <summary className="flex list-none items-center gap-2 px-4 py-2.5 -outline-offset-2 hover:bg-sunken">
                  <Icon name="next" className="size-3 text-muted group-open:rotate-90" />
                  {!agentId && (
                    <span className="shrink-0 font-medium">{nameOf(mission, checkpoint.agentId)}</span>
                  )}
                  <span className="grow truncate">{checkpoint.resumePointer.phase}</span>
                  {checkpoint.automatic && <Badge>Automatic</Badge>}
                  <Timestamp at={checkpoint.createdAt} />
                </summary>
                <Content checkpoint={checkpoint} />
              </details>
            </li>
          ))}
        </ol>
      )}
    </FeedView>
  );
}

function Content({ checkpoint }: { checkpoint: Checkpoint }): ReactNode {
  const { summary, resumePointer, tokensUsed } = checkpoint;
  const parts = Object.entries({
    Goal: summary.goal,
    Next: resumePointer.nextAction,
    Done: summary.completed,
    'To do': summary.pending,
    Decisions: summary.decisions,
    Context: resumePointer.currentContext ?? '',
    'Tokens so far': formatCount(tokensUsed),
  }).filter(([, value]) => value.length > 0);
  return (
    <dl className="space-y-2 pr-4 pb-4 pl-9">
      {parts.map(([name, value]) => (
        <div key={name} className="grid grid-cols-1 items-baseline gap-x-3 sm:grid-cols-[6rem_minmax(0,1fr)]">
          <dt className="caption">{name}</dt>
          <dd>
            {typeof value === 'string' ? (
              <LongText text={value} />
            ) : (
              <ul className="list-disc pl-4 wrap-anywhere marker:text-muted">
                {[...new Set(value)].map((item) => (
                  <li key={item}>{item}</li>
                ))}
              </ul>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
