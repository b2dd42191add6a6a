import type { ReactNode } from 'react';
import type { MissionView, TaskStatus } from '#contracts';
import { Badge } from '../../ui/badge.tsx';
import { useReveal } from '../../ui/hooks.ts';
import { Icon } from '../../ui/icon.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { MissionLink, useMissionSearch } from '../common/mission-link.tsx';
import { nameOf } from '../common/wording.ts';
import { dependenciesOf, EarlierGoal, TaskDetails, type TaskProps } from './task-details.tsx';

const COLUMNS: [name: string, statuses: TaskStatus[], dot: string][] = [
  ['To do', ['pending', 'assigned'], 'bg-muted'],
  ['In progress', ['in_progress'], 'bg-good'],
  ['Completed', ['completed'], 'bg-accent'],
  ['Failed or cancelled', ['failed', 'cancelled'], 'bg-bad'],
];

export function TaskBoard({ mission }: { mission: MissionView }): ReactNode {
  const place = useMissionSearch();
  const selected = mission.tasks.find(({ taskId }) => taskId === place.task);
  const details = useReveal(selected?.taskId);
  if (mission.tasks.length === 0) {
    return (
      <Placeholder icon="check" title="No tasks">
        They show here when the Director breaks the goal down.
      </Placeholder>
    );
  }
  return (
    <>
      <div className="grid grid-cols-1 gap-3 p-3 sm:grid-cols-2 lg:grid-cols-4">
        {COLUMNS.map(([name, statuses, dot]) => {
          const tasks = mission.tasks.filter(({ status }) => statuses.includes(status));
          return (
            <section key={name} aria-label={name} className="rounded-lg bg-page lg:min-h-44">
              <h2 className="caption flex items-center gap-2 px-3 py-2.5">
                <span className={`size-1.5 rounded-full ${dot}`} />
                {name} <span className="ml-auto tabular-nums">{tasks.length}</span>
              </h2>
              <ul className="max-h-112 space-y-2 overflow-y-auto px-2 pb-2 empty:hidden">
                {tasks.map((task) => (
                  <li key={task.taskId}>
                    <Card mission={mission} task={task} showsStatus={statuses.length > 1} />
                  </li>
                ))}
              </ul>
            </section>
          );
        })}
      </div>
      {selected && (
        <div key={selected.taskId} ref={details} className="border-t border-line">
          <TaskDetails mission={mission} task={selected} />
        </div>
      )}
    </>
  );
}

function Card({ mission, task, showsStatus }: TaskProps & { showsStatus: boolean }): ReactNode {
  const isSelected = useMissionSearch().task === task.taskId;
  return (
    <MissionLink
      to={{ task: isSelected ? undefined : task.taskId }}
      isCurrent={isSelected}
      className="block space-y-1.5 rounded-lg border border-line bg-surface p-2.5 -outline-offset-2 hover:border-edge aria-[current]:border-accent"
    >
      <p className="line-clamp-3 font-medium wrap-anywhere">{task.title}</p>
      {dependenciesOf(mission, task).map(({ taskId, title, status }) => (
        <p key={taskId} className="flex items-center gap-1.5 text-xs text-muted">
          <Icon name={status === 'completed' ? 'check' : 'lock'} className="size-3" />
          <span className="truncate">
            {status === 'completed' ? 'After' : 'Waits for'}: {title}
          </span>
        </p>
      ))}
      <p className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
        <span className="grow">{task.assignedTo ? nameOf(mission, task.assignedTo) : 'Nobody'}</span>
        {task.version > 1 && <Badge title={`Version ${task.version}`}>v{task.version}</Badge>}
        <EarlierGoal mission={mission} task={task} />
        {showsStatus && task.status !== 'pending' && <StatusBadge status={task.status} />}
      </p>
    </MissionLink>
  );
}
