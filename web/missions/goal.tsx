import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, excerpt, type Mission } from '#contracts';
import { Badge } from '../ui/badge.tsx';
import { Moment } from './labels.tsx';
import { LongText } from './long-text.tsx';

const HEADING_CHARS = 50;

export function headingOf({ missionId, title }: Mission): string {
  return missionId === DEFAULT_MISSION_ID ? 'Default mission' : excerpt(title, HEADING_CHARS);
}

/** The goal and its amendments, unless the page's title has already said it all. */
export function Goal({ mission }: { mission: Mission }): ReactNode {
  const { goal, amendments, createdAt, goalVersion } = mission;
  if (goal.trim() === headingOf(mission) && amendments.length === 0) return null;
  const versions = [
    { version: 1, text: goal, createdAt },
    ...amendments.map((each, index) => ({ ...each, version: goalVersion - amendments.length + index + 1 })),
  ];
  return (
    <ol aria-label="Goal" className="card divide-y divide-line">
      {versions.map(({ version, text, createdAt }) => (
        <li
          key={version}
          className="grid grid-cols-[1fr_auto] items-baseline gap-x-4 gap-y-1.5 px-4 py-2.5 sm:grid-cols-[7rem_minmax(0,1fr)_auto]"
        >
          <span>
            <Badge tone={version > 1 && version === goalVersion ? 'accent' : 'neutral'}>
              {version === 1 ? 'Goal' : `Amendment ${version - 1}`}
            </Badge>
          </span>
          <div className="max-sm:order-last max-sm:col-span-2">
            <LongText text={text} />
          </div>
          <Moment at={createdAt} />
        </li>
      ))}
    </ol>
  );
}
