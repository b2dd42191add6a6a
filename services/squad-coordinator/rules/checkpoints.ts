import {
  type CheckpointContent,
  excerpt,
  MAX_CHECKPOINT_ITEM_CHARS,
  MAX_CHECKPOINT_ITEMS,
  MAX_NOTE_CHARS,
} from '#contracts';
import type { AgentRecord, CheckpointRecord } from './records.ts';
import { labelOf, nextOrdinal, openTasksOf, type Squad } from './squad.ts';

export function saveCheckpoint(
  squad: Squad,
  agent: AgentRecord,
  { summary, resumePointer }: CheckpointContent,
  automatic: boolean,
): CheckpointRecord {
  const { agentId, missionId, tokensUsed } = agent;
  const checkpoint = {
    checkpointId: squad.newId(),
    missionId,
    agentId,
    summary,
    resumePointer,
    automatic,
    tokensUsed,
    createdAt: squad.now,
    ordinal: nextOrdinal(squad),
  };
  squad.checkpoints.push(checkpoint);
  agent.hasUnsavedDeeds = false;
  if (!automatic) agent.deeds = [];
  return checkpoint;
}

/** Notes what a tool call did, for the next automatic checkpoint, so that a restarted agent does not repeat it. */
export function noteEffect(agent: AgentRecord, summary: string): void {
  agent.deeds = [...agent.deeds, excerpt(summary, MAX_CHECKPOINT_ITEM_CHARS)].slice(-MAX_CHECKPOINT_ITEMS);
  agent.hasUnsavedDeeds = true;
}

/** Notes that a tool call has begun, so that a restarted agent learns of the call even if it never finished. */
export function noteIntent(agent: AgentRecord, summary: string): void {
  noteEffect(agent, intentNote(summary));
}

export function forgetIntent(agent: AgentRecord, summary: string): void {
  const place = agent.deeds.lastIndexOf(intentNote(summary));
  agent.deeds = agent.deeds.filter((_, index) => index !== place);
}

function intentNote(summary: string): string {
  return excerpt(
    `Cut off, and may have run (check before you repeat it): ${summary}`,
    MAX_CHECKPOINT_ITEM_CHARS,
  );
}

/** The content of an automatic checkpoint: the agent's own last checkpoint, if any, plus its effects since. */
export function progressOf(
  squad: Squad,
  agent: AgentRecord,
  own: CheckpointContent | null,
): CheckpointContent {
  const tasks = openTasksOf(squad, agent);
  const { summary, resumePointer } = own ?? {
    summary: {
      goal: excerpt(tasks[0]?.title ?? squad.mission.goal, MAX_NOTE_CHARS),
      completed: [],
      pending: tasks.slice(0, MAX_CHECKPOINT_ITEMS).map(labelOf),
      decisions: [],
    },
    resumePointer: { phase: 'working', nextAction: 'Go on from what is completed.' },
  };
  return { summary: { ...summary, completed: [...summary.completed, ...agent.deeds] }, resumePointer };
}
