/** A squad's script: research, a question from the writer, a costly answer to an amendment, and a report. */
import { callTool, type Reply, type Script, type View } from '../../infra/cli/demo/scripted-model.ts';

export const AMENDMENT = 'Also say how a human can beat it.';
/** 30 cents at the price below, which is several times all the other calls together. */
const COSTLY_USAGE = { input: 4000, output: 20_000 };

export function agentsFileFor(modelUrl: string): string {
  return `squad:
  default:
    model: scripted-model
    env: { ANTHROPIC_BASE_URL: "${modelUrl}", ANTHROPIC_API_KEY: dummy-key }
    price: { input: 0.5, output: 15 }
    context_tokens: 200000
`;
}

const REPORT = `# Scouting report: minimax

It never misses a win in one, but **sees only a few moves ahead**. The figures are in \`notes/findings.md\`.

| Opponent | Games | Score |
|---|--:|--:|
| random | 20 | 100% |
| perfect | 20 | 5% |

## How to beat it

- Take the centre column early.
- Build two threats that pay off late.`;

/** `aside` is appended to one task's title, to each task's result and to the mission's result. */
export function scoutingScript(aside: string): Script {
  return (view) => {
    if (view.role === 'director') return director(view, aside);
    return view.role === 'writer' ? writer(view, aside) : researcher(view, aside);
  };
}

function director(view: View, aside: string): Reply {
  const [study, report] = view.resultsOf('createTask').map(({ json }) => json.taskId);
  if (!study) {
    const task = {
      title: `Study its games ${aside}`.trim(),
      description: 'Read games.csv, and note the patterns.',
    };
    return { text: 'A researcher studies the games, and a writer reports.', ...callTool('createTask', task) };
  }
  if (!report) {
    return callTool('createTask', {
      title: 'Write the report',
      description: 'One page.',
      dependsOn: [study],
    });
  }
  if (!view.hasCalled('spawnSpecialist')) {
    const spawns = [
      { type: 'researcher', taskId: study },
      { type: 'writer', taskId: report },
    ];
    return { calls: spawns.map((input) => ({ name: 'spawnSpecialist', input })) };
  }
  const [unread] = view.unreadMail;
  if (unread) return callTool('readMessage', { messageId: unread.messageId });
  const mail = view.resultsOf('readMessage').map(({ text }) => text);
  if (mail.some((text) => text.includes(AMENDMENT)) && !view.hasCalled('updateTask')) {
    const change = { taskId: report, description: `One page. ${AMENDMENT}` };
    return { ...callTool('updateTask', change), usage: COSTLY_USAGE };
  }
  return mail.some((text) => text.includes('Task completed: Write the report'))
    ? callTool('completeMission', { result: `${REPORT}\n\n${aside}` })
    : callTool('waitForMail');
}

function researcher(view: View, aside: string): Reply {
  const games = view.lastResult('Read');
  if (!games) return callTool('Read', { file_path: 'games.csv' });
  if (!view.hasCalled('Write'))
    return callTool('Write', { file_path: 'notes/findings.md', content: games.text });
  if (!view.hasCalled('checkpoint')) {
    return callTool('checkpoint', {
      summary: { goal: 'Study its games', completed: ['Read games.csv'], pending: ['Report'], decisions: [] },
      resumePointer: { phase: 'Findings saved', nextAction: 'Complete the task' },
    });
  }
  return callTool('completeTask', { taskId: view.tasks[0]?.taskId, result: `It loses **late**. ${aside}` });
}

function writer(view: View, aside: string): Reply {
  if (!view.hasCalled('askUser')) return callTool('askUser', { question: 'Who will read the report?' });
  const [unread] = view.unreadMail;
  if (unread) return callTool('readMessage', { messageId: unread.messageId });
  return view.mail.some(({ from }) => from === 'user')
    ? callTool('completeTask', { taskId: view.tasks[0]?.taskId, result: `${REPORT}\n\n${aside}` })
    : callTool('waitForMail');
}
