import { pick } from 'es-toolkit';
import { accept, type Result } from '#contracts';
import { saveCheckpoint } from '../rules/checkpoints.ts';
import { isDefault, isLive } from '../rules/squad.ts';
import { showContext } from '../store/context.ts';
import { type Actions, listPage, type ToolResult } from './tool.ts';

const LISTED_FIELDS = ['agentId', 'name', 'role', 'status', 'taskId', 'outside', 'parked'] as const;

export const CONTEXT_ACTIONS: Actions<'checkpoint' | 'getContext' | 'listAgents'> = {
  checkpoint({ squad }, agent, content): Result<ToolResult> {
    const { checkpointId } = saveCheckpoint(squad, agent, content, false);
    // Give no summary for the activity feed, because a checkpoint has an event of its own.
    return accept({ answer: { checkpointId }, summary: '', hasEffect: true });
  },

  async getContext(tx, agent): Promise<Result<ToolResult>> {
    if (agent.turn && agent.hasNews) agent.turn.hasUnseenMail = true;
    return accept({ answer: await showContext(tx, agent, 'getContext', true), summary: 'Read its context' });
  },

  listAgents({ squad }, _agent, { offset }): Result<ToolResult> {
    const liveFirst = [...squad.agents.filter(isLive), ...squad.agents.filter((agent) => !isLive(agent))];
    const agents = liveFirst.map((agent) => pick(agent, LISTED_FIELDS));
    const { items, nextOffset } = listPage(agents, offset);
    const note = isDefault(squad) ? 'In this mission, agents that have ended may be left out.' : undefined;
    return accept({
      answer: { count: agents.length, agents: items, nextOffset, note },
      summary: 'Listed the agents',
    });
  },
};
