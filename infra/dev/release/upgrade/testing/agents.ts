/** The agents of the home that is upgraded, and the model behind them. */
import { openColumns } from '#contracts';
import { aborted } from '#kit';
import { callTool, type Script, type Speech, type View } from '../../../../cli/demo/scripted-model.ts';
import { KEY_VARIABLE } from '../../../../cli/demo/scripted-roles.ts';

export const QUESTION = 'Which colour should the report have?';
export const NOTES = 'Notes: é, € and 😀.\r\n';

export function agentsFile(modelUrl: string): string {
  const api = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${modelUrl}/v1`,
    api_key_env: KEY_VARIABLE,
    price: { input: 1, output: 1 },
  };
  return JSON.stringify({
    agents: {
      model: { ...api, model: 'player', prompt: 'Moves: {moves}', timeout_ms: 600_000 },
      bot: { kind: 'command', command: ['sh', 'bot.sh'], prompt: '{open_columns}' },
      squad: { ...api, model: 'squad' },
    },
    squad: { default: { agent: 'squad' } },
  });
}

export const BOT_FILES = { 'bot.sh': 'cut -c1\n' };

/** The mock model's script. A move asked for while `isHeld()` is never answered, which keeps its match running. */
export function scriptOf(isHeld: () => boolean): Script {
  return async (view) => {
    if (view.model === 'squad') return view.role === 'director' ? direct(view) : work(view);
    if (isHeld()) await aborted(view.signal);
    return { text: String(openColumns(view.userText.match(/\d/g)?.map(Number) ?? []).at(-1)) };
  };
}

function direct(view: View): Speech {
  const taskId = view.lastResult('createTask')?.json?.taskId;
  if (!taskId) return callTool('createTask', { title: 'Take notes', description: 'Write notes.md.' });
  if (!view.hasCalled('spawnSpecialist')) return callTool('spawnSpecialist', { type: 'general', taskId });
  if (!view.mail.some(({ subject }) => subject === 'result')) return callTool('waitForMail');
  if (!view.hasCalled('askUser')) return callTool('askUser', { question: QUESTION });
  const colour = /Make it (\w+)/.exec(view.body)?.[1];
  if (!colour) return callTool('waitForMail');
  if (!view.hasCalled('Edit'))
    return callTool('Edit', { file_path: 'notes.md', old_string: 'Notes', new_string: colour });
  return callTool('completeMission', { result: `It is ${colour}.` });
}

function work(view: View): Speech {
  if (!view.hasCalled('Write')) return callTool('Write', { file_path: 'notes.md', content: NOTES });
  return callTool('completeTask', { taskId: view.tasks[0]?.taskId, result: 'The notes are written.' });
}
