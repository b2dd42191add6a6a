/** The model behind every paid agent. It keeps no state, and notes each call and what the call says was stored. */
import { openColumns } from '#contracts';
import { pause } from '#kit';
import { callTool, type Script, type Speech, type View } from '../../demo/scripted-model.ts';
import { type Fact, type Journal, type ModelCall, markOf } from '../journal.ts';
import type { Random } from '../random.ts';
import { ENTRANTS, SQUAD_MODEL, TOURNAMENT_ACCOUNT } from './agents.ts';

const THINKS_MS = [150, 600] as const;
const GOAL = /Errand \d+/;

export interface Observers {
  journal: Journal;
  random: Random;
  calm: AbortSignal;
  /** A Director's second turn is under way. */
  onSecondTurn(goal: string): void;
}

export function goalOf(number: number): string {
  return `Errand ${number}`;
}

export function scriptFor({ journal, random, calm, onSecondTurn }: Observers): Script {
  return async (view) => {
    const goal = view.model === SQUAD_MODEL ? (GOAL.exec(view.userText)?.[0] ?? 'no goal') : null;
    const call: ModelCall = {
      number: journal.calls.length,
      at: Date.now(),
      runner: view.headers.authorization?.replace('Bearer ', '') ?? '',
      question: goal
        ? `${goal}, ${view.role}, step ${view.results.length}`
        : `${view.model}, ${view.userText}`,
      account: goal ?? (ENTRANTS.includes(view.model) ? TOURNAMENT_ACCOUNT : null),
    };
    journal.calls.push(call);
    journal.acknowledged.push(...factsIn(view));
    if (goal && view.role === 'director' && view.results.length === 1) onSecondTurn(goal);
    await pause(random.between(...THINKS_MS), calm);
    if (!goal)
      return { text: String(random.pick(openColumns(view.userText.match(/\d/g)?.map(Number) ?? []))) };
    return { ...(view.role === 'director' ? direct(view, goal) : work(view, goal)), text: markOf(call) };
  };
}

function direct(view: View, goal: string): Speech {
  // This ends the first turn, so that there is a lease which has been superseded.
  if (!view.hasCalled('waitForMail')) return callTool('waitForMail', { timeoutSeconds: 0 });
  const taskId = view.lastResult('createTask')?.json?.taskId;
  if (!taskId) return callTool('createTask', { title: `Task of ${goal}`, description: 'Do it.' });
  if (!view.hasCalled('spawnSpecialist')) return callTool('spawnSpecialist', { type: 'general', taskId });
  if (view.mail.some(({ subject }) => subject === 'result'))
    return callTool('completeMission', { result: 'Done.' });
  return callTool('waitForMail');
}

function work(view: View, goal: string): Speech {
  if (!view.hasCalled('sendMessage'))
    return callTool('sendMessage', { to: 'director', content: `News of ${goal}` });
  if (!view.hasCalled('checkpoint')) {
    return callTool('checkpoint', {
      summary: { goal, completed: [], pending: [], decisions: [] },
      resumePointer: { phase: `Middle of ${goal}`, nextAction: 'Complete the task' },
    });
  }
  return callTool('completeTask', { taskId: view.tasks[0]?.taskId, result: 'Done.' });
}

function factsIn(view: View): Fact[] {
  const { name, input, json } = view.lastResult() ?? {};
  if (!json) return [];
  if (name === 'createTask') return [{ kind: 'task', intent: input.title, value: json.taskId }];
  if (name === 'sendMessage') return [{ kind: 'mail', intent: input.content, value: json.messageId }];
  if (name !== 'checkpoint') return [];
  return [{ kind: 'checkpoint', intent: input.resumePointer.phase, value: json.checkpointId }];
}
