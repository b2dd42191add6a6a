import type { ReactNode } from 'react';
import type { MissionView } from '#contracts';
import { AgentsTab } from './agents/agents-tab.tsx';
import { MissionLink, useMissionSearch } from './common/mission-link.tsx';
import { FilesTab } from './files/files-tab.tsx';
import { MailTab } from './mail/mail-tab.tsx';
import { TaskBoard } from './tasks/task-board.tsx';

const TABS = [
  { tab: undefined, label: 'Agents', Content: AgentsTab },
  { tab: 'tasks', label: 'Tasks', Content: TaskBoard },
  { tab: 'mail', label: 'Mail', Content: MailTab },
  { tab: 'files', label: 'Files', Content: FilesTab },
] as const;

export function MissionTabs({ mission }: { mission: MissionView }): ReactNode {
  const place = useMissionSearch();
  const current = TABS.find(({ tab }) => tab === place.tab) ?? TABS[0];
  const wanted = mission.tasks.filter(({ status }) => status !== 'cancelled');
  const done = wanted.filter(({ status }) => status === 'completed');
  const counts: Record<string, ReactNode> = {
    Agents: mission.agents.length,
    Tasks: wanted.length > 0 && `${done.length}/${wanted.length}`,
  };
  return (
    <div className="card overflow-hidden">
      <nav aria-label="Mission" className="flex h-11 border-b border-line px-1">
        {TABS.map(({ tab, label }) => (
          <MissionLink
            key={label}
            to={{ tab }}
            isCurrent={tab === current.tab}
            className="-mb-px flex items-center gap-1.5 border-y-2 border-transparent px-3 font-semibold text-muted -outline-offset-4 hover:text-ink aria-[current]:border-b-accent aria-[current]:text-ink"
          >
            {label}{' '}
            <span className="text-xs font-medium text-muted tabular-nums empty:hidden">{counts[label]}</span>
          </MissionLink>
        ))}
      </nav>
      <section aria-label={current.label}>
        <current.Content mission={mission} />
      </section>
    </div>
  );
}
