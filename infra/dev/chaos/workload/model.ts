/** The mock model of every paid agent. It records each call in the journal, with what the call's tool results confirm. */
import { openColumns } from '#contracts';
import { pause } from '#kit';
import { callTool, type Script, type Speech, type View } from '../../../cli/demo/scripted-model.ts';
import { type Fact, type ModelCall, markOf } from '../journal.ts';
import { ENTRANTS, SQUAD_MODEL, TOURNAMENT_ACCOUNT } from './agents.ts';
import type { ClientContext } from './context.ts';

const THINKS_MS = [150, 600] as const;
/**
 * The tokens that each reply reports. An input count near a power of two would make the runner check the prompt with a
 * second call, which would look like a repeat.
 */
const USAGE = { input: 3000, output: 50 };
const GOAL = /Errand \d+/;
const LOG = { file_path: 'log.md' };
const [TOP, BOTTOM] = ['# Top\n', '# Bottom\n'];

/** The file that each mission starts with. The Director and the Specialist each add a line to it. */
export const SHARED_FILES = { [LOG.file_path]: `${TOP}\n${BOTTOM}` };

export function goalOf(number: number): string {
  return `Errand ${number}`;
}

/** The mock model's script. It calls `onSecondTurn` with a mission's goal once its Director has had a tool result. */
export function scriptFor(
  { journal, random, faultsOver }: Pick<ClientContext, 'journal' | 'random' | 'faultsOver'>,
  onSecondTurn: (goal: string) => void,
): Script {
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
    if (goal) journal.edits.push(...editsIn(view).map((line) => ({ goal, line })));
    if (goal && view.role === 'director' && view.results.length === 1) onSecondTurn(goal);
    await pause(random.between(...THINKS_MS), faultsOver);
    if (!goal)
      return { text: String(random.pick(openColumns(view.userText.match(/\d/g)?.map(Number) ?? []))) };
    return {
      ...(view.role === 'director' ? direct(view, goal, call) : work(view, goal)),
      text: markOf(call),
      usage: USAGE,
    };
  };
}

function direct(view: View, goal: string, call: ModelCall): Speech {
  // This ends the first turn, so that there is a lease which has been superseded.
  if (!view.hasCalled('waitForMail')) return callTool('waitForMail', { timeoutSeconds: 0 });
  if (!view.hasCalled('bank_pay')) return callTool('bank_pay', { invoice: `Invoice ${call.number}` });
  if (!view.hasCalled('Read')) return callTool('Read', LOG);
  const taskId = view.lastResult('createTask')?.json?.taskId;
  if (!taskId) return callTool('createTask', { title: `Task of ${goal}`, description: 'Do it.' });
  if (!view.hasCalled('spawnSpecialist')) return callTool('spawnSpecialist', { type: 'general', taskId });
  if (!view.mail.some(({ subject }) => subject === 'result')) return callTool('waitForMail');
  if (view.lastResult('Write')?.json?.success) return callTool('completeMission', { result: 'Done.' });
  if (view.lastResult()?.name === 'Write') return callTool('Read', LOG);
  // The Director's first Write is based on the file before the Specialist's edit. A line at the top merges, and one at
  // the bottom conflicts.
  const heading = /[13579]$/.test(goal) ? TOP : BOTTOM;
  const text = view.lastResult('Read')?.text.replace(/^\d+\t/gm, '') ?? '';
  return callTool('Write', { ...LOG, content: text.replace(heading, `${heading}${lineOf(view)}\n`) });
}

function work(view: View, goal: string): Speech {
  if (!view.hasCalled('Edit'))
    return callTool('Edit', { ...LOG, old_string: BOTTOM, new_string: `${BOTTOM}${lineOf(view)}\n` });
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

function lineOf({ role }: View): string {
  return `Line of the ${role}`;
}

function editsIn(view: View): string[] {
  const { name = '', json } = view.lastResult() ?? {};
  return ['Write', 'Edit'].includes(name) && json?.success ? [lineOf(view)] : [];
}

function factsIn(view: View): Fact[] {
  const { name, input, json } = view.lastResult() ?? {};
  if (!json) return [];
  if (name === 'createTask') return [{ kind: 'task', intent: input.title, value: json.taskId }];
  if (name === 'sendMessage') return [{ kind: 'mail', intent: input.content, value: json.messageId }];
  if (name !== 'checkpoint') return [];
  return [{ kind: 'checkpoint', intent: input.resumePointer.phase, value: json.checkpointId }];
}
