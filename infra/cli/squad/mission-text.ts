import {
  costOfSpending,
  costText,
  type MissionSummary,
  type MissionView,
  type Spending,
  type SquadAgent,
  tokenParts,
} from '#contracts';
import { tableText } from '../terminal/table.ts';
import { dollars, inert, inertLines, paint, truncate } from '../terminal/text.ts';
import type { Hints } from './hints.ts';

const MAX_TITLE_WIDTH = 60;

export function spendText(mission: MissionSummary): string {
  const spent = spentText(mission, mission).replace('unknown', 'an unknown share');
  const parts = tokenParts(mission).join(', ');
  const tokens = `${mission.tokensUsed.toLocaleString('en')} tokens${parts && ` (${parts})`}`;
  return `${spent} of ${dollars(mission.limits.maxBudgetUsd)}, and ${tokens}`;
}

function spentText(spending: Spending, mission: MissionSummary): string {
  return costText(costOfSpending(spending, mission));
}

export function statusText(mission: MissionSummary): string {
  const state = mission.status === 'failed' ? 'has failed' : `is ${mission.status}`;
  return `The mission ${state}. It has spent ${spendText(mission)}.`;
}

export function missionsText(missions: MissionSummary[]): string {
  return tableText(missions, {
    Id: ({ missionId }) => missionId,
    Status: ({ status, questions }) => (questions.length > 0 ? `${status}, asks you` : status),
    Spent: (mission) => spentText(mission, mission),
    Started: ({ createdAt }) => createdAt,
    Goal: ({ title }) => truncate(title, MAX_TITLE_WIDTH),
  });
}

export function missionText(view: MissionView, hints: Hints): string {
  const nameOf = (id: string | null): string => view.agents.find(({ agentId }) => agentId === id)?.name ?? '';
  const agents = tableText(view.agents, {
    Agent: ({ name }) => name,
    Status: agentStatusText,
    Spent: (agent) => spentText(agent, view),
    Id: ({ agentId }) => agentId,
  });
  const tasks = tableText(view.tasks, {
    Task: ({ title }) => truncate(title, MAX_TITLE_WIDTH),
    Status: ({ status }) => status,
    Agent: ({ assignedTo }) => nameOf(assignedTo),
    Id: ({ taskId }) => taskId,
  });
  return [
    paint('bold', inertLines(view.goal)),
    ...view.amendments.map(({ text }) => `Amended: ${inertLines(text)}`),
    [statusText(view), ...view.caveats.map(inert)].join('\n'),
    view.pause && `${inert(view.pause.detail)}\nTo go on: ${hints.resumeMission(view)}`,
    ...view.questions.map(
      ({ agentId, question, questionId }) =>
        `${inert(`${nameOf(agentId)} asks you: ${question}`)}\nTo answer: ${hints.answer(view.missionId, questionId)}`,
    ),
    view.agents.length > 0 && agents,
    view.tasks.length > 0 && tasks,
    view.result && inertLines(view.result),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function agentStatusText({ status, parked, delay, outside }: SquadAgent): string {
  return [status, parked && 'parked', delay && `delayed until ${delay.until}`, outside && 'outside']
    .filter(Boolean)
    .join(', ');
}
