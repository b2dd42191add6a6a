import type { ReactNode } from 'react';
import { hasMissionEnded, type MissionView, roleOf, type SquadAgent, tokenParts } from '#contracts';
import { usePark } from '../../client/mission-commands.ts';
import { Button } from '../../ui/controls.tsx';
import { Facts } from '../../ui/facts.tsx';
import { formatCount } from '../../ui/format.ts';
import { Icon } from '../../ui/icon.tsx';
import { Notice, Placeholder } from '../../ui/notice.tsx';

import { MissionLink, useMissionSearch } from '../common/mission-link.tsx';
import { Split } from '../common/split.tsx';
import { formatMissionSpend, formatTimestamp, ROLE_NAMES } from '../common/wording.ts';
import { Activity } from './activity.tsx';
import { AgentStatus, AgentTree, isDone, taskOf } from './agent-tree.tsx';
import { Checkpoints } from './checkpoints.tsx';

const SEGMENT =
  'rounded-md px-3 py-1 font-medium text-muted hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:inset-ring aria-[current]:inset-ring-edge';

export function AgentsTab({ mission }: { mission: MissionView }): ReactNode {
  const place = useMissionSearch();
  const agent = mission.agents.find(({ agentId }) => agentId === place.agent);
  if (mission.agents.length === 0) {
    return <Placeholder title="No agents yet">Agents appear here when they join this mission.</Placeholder>;
  }
  const Feed = place.show ? Checkpoints : Activity;
  return (
    <Split list={<AgentTree mission={mission} selected={agent?.agentId} />} selected={agent?.agentId}>
      {agent && <AgentDetails mission={mission} agent={agent} />}
      <div className="sticky top-0 z-1 flex items-center justify-between bg-surface px-4 py-2.5">
        <nav aria-label="Records" className="flex rounded-lg bg-sunken p-0.5">
          <MissionLink to={{ show: undefined }} isCurrent={!place.show} className={SEGMENT}>
            Activity
          </MissionLink>
          <MissionLink to={{ show: 'checkpoints' }} isCurrent={Boolean(place.show)} className={SEGMENT}>
            Checkpoints
          </MissionLink>
        </nav>
        <span className="text-xs text-muted">Newest first</span>
      </div>
      <Feed mission={mission} agentId={agent?.agentId} />
    </Split>
  );
}

function AgentDetails({ mission, agent }: { mission: MissionView; agent: SquadAgent }): ReactNode {
  const { agentId, name, parked, outside, delay, tokensUsed } = agent;
  const park = usePark(mission.missionId, agentId);
  const task = taskOf(mission, agent);
  const canPark = !hasMissionEnded(mission.status) && !outside && (parked || !isDone(agent));
  return (
    <section aria-label={name} className="space-y-3 border-b border-line p-4">
      <div className="flex items-center gap-2">
        <h2 className="truncate text-base font-semibold">{name}</h2>
        <AgentStatus mission={mission} agent={agent} />
        {canPark && (
          <Button
            aria-label={`${parked ? 'Resume' : 'Park'} ${name}`}
            title={
              parked ? undefined : 'The agent stops at a checkpoint, and spends nothing until it is resumed'
            }
            className="-my-1 ml-auto h-8"
            onClick={() => park.isPending || park.mutate(parked ? 'resume' : 'park')}
          >
            <Icon name={parked ? 'play' : 'pause'} className="size-3.5" />
            {parked ? 'Resume' : 'Park'}
          </Button>
        )}
      </div>
      {park.error && <Notice tone="bad">{park.error.message}</Notice>}
      {parked && agent.status === 'working' && (
        <Notice tone="warn">The agent parks once its model call ends.</Notice>
      )}
      {delay && (
        <Notice tone="warn">
          The agent tries again at {formatTimestamp(delay.until)}. {delay.reason}
        </Notice>
      )}
      <Facts
        facts={{
          Role: ROLE_NAMES[roleOf(agent)],
          Model: agent.model,
          Tokens: !outside && formatCount(tokensUsed),
          'Of those': tokenParts(agent).join(', ') || false,
          Spend: !outside && formatMissionSpend(mission, agent),
          Runner: agent.runnerId,
          Task: task && (
            <MissionLink to={{ tab: 'tasks', task: task.taskId }} className="link">
              {task.title}
            </MissionLink>
          ),
        }}
      />
    </section>
  );
}
