import type { ReactNode } from 'react';
import type { MissionView, Task } from '#contracts';
import { Badge } from '../../ui/badge.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Icon } from '../../ui/icon.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';

import { LongText } from '../common/long-text.tsx';
import { Markdown } from '../common/markdown.tsx';
import { MissionLink } from '../common/mission-link.tsx';
import { formatTimestamp, nameOf } from '../common/wording.ts';

export interface TaskProps {
  mission: MissionView;
  task: Task;
}

export function dependenciesOf({ tasks }: MissionView, { dependsOn }: Task): Task[] {
  return dependsOn.flatMap((id) => tasks.find(({ taskId }) => taskId === id) ?? []);
}

export function EarlierGoal({ mission, task }: TaskProps): ReactNode {
  return (
    task.goalVersion < mission.goalVersion && (
      <Badge tone="warn" title={`Written before amendment ${task.goalVersion}`}>
        Earlier goal
      </Badge>
    )
  );
}

function linksTo(tasks: Task[]): ReactNode {
  return (
    tasks.length > 0 &&
    tasks.map(({ taskId, title }) => (
      <MissionLink key={taskId} to={{ task: taskId }} className="link block">
        {title}
      </MissionLink>
    ))
  );
}

export function TaskDetails({ mission, task }: TaskProps): ReactNode {
  const { title, status, assignedTo, description, result } = task;
  const facts = {
    Assignee: assignedTo && (
      <MissionLink to={{ tab: undefined, agent: assignedTo }} className="link">
        {nameOf(mission, assignedTo)}
      </MissionLink>
    ),
    Version: String(task.version),
    Created: formatTimestamp(task.createdAt),
    Changed: formatTimestamp(task.updatedAt),
    'Part of': linksTo(mission.tasks.filter(({ taskId }) => taskId === task.parentTaskId)),
    'Depends on': linksTo(dependenciesOf(mission, task)),
    'Needed by': linksTo(mission.tasks.filter(({ dependsOn }) => dependsOn.includes(task.taskId))),
  };
  return (
    <section aria-label="Task" className="space-y-4 p-4">
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 grow flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
          <StatusBadge status={status} />
          <EarlierGoal mission={mission} task={task} />
        </div>
        <MissionLink
          to={{ task: undefined }}
          aria-label="Close the task"
          className="button button-icon -m-1.5"
        >
          <Icon name="close" />
        </MissionLink>
      </div>
      <Facts facts={facts} />
      {description && (
        <div className="space-y-0.5">
          <h3 className="caption">Description</h3>
          <LongText text={description} />
        </div>
      )}
      {result && (
        <div className="space-y-1.5">
          <h3 className="caption">{status === 'failed' ? 'Why it failed' : 'Result'}</h3>
          <div className="max-h-96 overflow-y-auto rounded-lg border border-line p-3">
            <Markdown text={result} />
          </div>
        </div>
      )}
    </section>
  );
}
