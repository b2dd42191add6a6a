import { groupBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { MissionView, SquadAgent, Task } from '#contracts';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { MissionLink, useMissionSearch } from '../common/mission-link.tsx';
import { formatCompact, formatMissionSpend, formatTimestamp } from '../common/wording.ts';

const ROW = 'block rounded-lg px-2.5 py-2 -outline-offset-2 hover:bg-page aria-[current]:bg-accent/12';
// Draws the tree's lines: a corner to each child, and a vertical line that continues past every child but the last.
const BRANCH =
  'relative pl-3 before:absolute before:top-0 before:left-0 before:h-5 before:w-3 before:rounded-bl-md before:border-b before:border-l before:border-edge not-last:after:absolute not-last:after:inset-y-0 not-last:after:left-0 not-last:after:border-l not-last:after:border-edge';

export function AgentTree({ mission, selected }: { mission: MissionView; selected?: string }): ReactNode {
  const known = new Set(mission.agents.map(({ agentId }) => agentId));
  const childrenOf = groupBy(mission.agents, ({ parentId }) =>
    parentId && known.has(parentId) ? parentId : '',
  );
  const branch = (parent: string): ReactNode =>
    childrenOf[parent] && (
      <ul className={parent ? 'ml-4' : ''}>
        {childrenOf[parent].map((agent) => (
          <li key={agent.agentId} className={parent ? BRANCH : ''}>
            <AgentRow mission={mission} agent={agent} />
            {branch(agent.agentId)}
          </li>
        ))}
      </ul>
    );
  return (
    <nav aria-label="Squad" className="space-y-1 p-1.5">
      <MissionLink to={{ agent: undefined }} isCurrent={!selected} className={`${ROW} font-semibold`}>
        The whole squad
      </MissionLink>
      {branch('')}
    </nav>
  );
}

function AgentRow({ mission, agent }: { mission: MissionView; agent: SquadAgent }): ReactNode {
  const selected = useMissionSearch().agent;
  const { agentId, name, model, outside, delay, spentUsd, tokensUsed } = agent;
  const task = taskOf(mission, agent);
  const spend = [
    tokensUsed > 0 && `${formatCompact(tokensUsed)} tokens`,
    spentUsd > 0 && formatMissionSpend(mission, agent),
  ];
  return (
    <MissionLink to={{ agent: agentId }} isCurrent={agentId === selected} className={ROW}>
      <span className="flex items-center justify-between gap-2">
        <span className="truncate font-semibold">{name}</span>
        <AgentStatus mission={mission} agent={agent} />
      </span>
      {task && <span className="block truncate">{task.title}</span>}
      {delay && (
        <span className="block text-xs text-warn">Tries again at {formatTimestamp(delay.until)}</span>
      )}
      <span className="mt-0.5 flex justify-between gap-2 text-xs text-muted tabular-nums">
        <span className="truncate">{outside ? 'Outside worker' : (model ?? 'No call yet')}</span>
        <span className="shrink-0">{spend.filter(Boolean).join(' · ')}</span>
      </span>
    </MissionLink>
  );
}

/** The agent's current task, or else the last task that was assigned to it. */
export function taskOf({ tasks }: MissionView, agent: SquadAgent): Task | undefined {
  const current = tasks.find(({ taskId }) => taskId === agent.taskId);
  return current ?? tasks.findLast(({ assignedTo }) => assignedTo === agent.agentId);
}

export function isDone({ status }: SquadAgent): boolean {
  return status === 'completed' || status === 'error';
}

/** An agent's status badge. An agent that was told to park shows as working until its model call ends. */
export function AgentStatus({ mission, agent }: { mission: MissionView; agent: SquadAgent }): ReactNode {
  const wasCutShort = mission.status === 'cancelled' && taskOf(mission, agent)?.status !== 'completed';
  if (wasCutShort && agent.status === 'completed') return <StatusBadge status="cancelled" />;
  if (isDone(agent) || agent.status === 'working') return <StatusBadge status={agent.status} />;
  return <StatusBadge status={agent.parked ? 'parked' : agent.delay ? 'delayed' : agent.status} />;
}
