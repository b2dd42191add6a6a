import type { ReactNode } from 'react';
import { DEFAULT_MISSION_ID, excerpt, type Mission } from '#contracts';
import { Badge } from '../../ui/badge.tsx';
import { Timestamp } from '../common/labels.tsx';
import { LongText } from '../common/long-text.tsx';

const HEADING_CHARS = 54;

export function headingOf({ missionId, title }: Mission): string {
  if (missionId === DEFAULT_MISSION_ID) return 'Default mission';
  return excerpt(title, HEADING_CHARS).replace(/ \S{0,15}…$/, '…');
}

/** Shows the goal and its amendments, unless the page's title already shows the whole goal. */
export function Goal({ mission }: { mission: Mission }): ReactNode {
  const { goal, amendments, createdAt, goalVersion } = mission;
  if (goal.trim() === headingOf(mission) && amendments.length === 0) return null;
  const versions = [
    { version: 1, text: goal, createdAt },
    ...amendments.map((each, index) => ({ ...each, version: goalVersion - amendments.length + index + 1 })),
  ];
  return (
    <ol
      aria-label="Goal"
      className="card grid grid-cols-[1fr_auto] gap-x-4 divide-y divide-line sm:grid-cols-[auto_minmax(0,1fr)_auto]"
    >
      {versions.map(({ version, text, createdAt }) => (
        <li
          key={version}
          className="col-span-full grid grid-cols-subgrid items-baseline gap-y-1.5 px-4 py-2.5"
        >
          <span>
            <Badge tone={version > 1 && version === goalVersion ? 'accent' : 'neutral'}>
              {version === 1 ? 'Goal' : `Amendment ${version - 1}`}
            </Badge>
          </span>
          <div className="max-sm:order-last max-sm:col-span-2">
            <LongText text={text} />
          </div>
          <Timestamp at={createdAt} />
        </li>
      ))}
    </ol>
  );
}
