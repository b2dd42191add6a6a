/** The replies of the demo's three agents. The script keeps no state: it decides from the conversation alone. */
import { GOAL, openingFindings, reportOn, seatFindings, TO_DO } from './scouting.ts';
import type { ScriptedCall, Speech, View } from './scripted-model.ts';

export function squadScript(view: View): Speech {
  if (view.role === 'director') return direct(view);
  return view.role === 'researcher' ? research(view) : write(view);
}

/** True when the researcher has just saved its checkpoint, with half of its task still to do. */
export function isHalfWay(view: View): boolean {
  return view.role === 'researcher' && view.lastResult()?.name === 'checkpoint';
}

function direct(view: View): Speech {
  const [researchId, reportId] = view.resultsOf('createTask').map(({ json }) => json.taskId);
  if (!researchId) {
    return say('Task received. I will break it into research and writing.', 'createTask', {
      title: "Research rook's matches",
      description: 'From matches.csv, find its record by seat and by opening. Keep notes in notes.md.',
    });
  }
  if (!reportId) {
    return say('The report needs the research, so it depends on it.', 'createTask', {
      title: 'Write the scouting report',
      description: 'Turn the findings into report.md.',
      dependsOn: [researchId],
    });
  }
  const writer = view.resultsOf('spawnSpecialist')[1];
  if (!writer) {
    const calls = [
      { name: 'spawnSpecialist', input: { type: 'researcher', taskId: researchId } },
      { name: 'spawnSpecialist', input: { type: 'writer', taskId: reportId } },
    ];
    return { text: 'Spawning a researcher and a writer.', calls };
  }
  if (!view.hasCalled('sendMessage')) {
    return say('', 'sendMessage', {
      to: writer.json.name,
      content: 'Lead with the advice, then the evidence.',
    });
  }
  const isWritten = view.mail.some(({ from, subject }) => from === writer.json.name && subject === 'result');
  if (!isWritten || view.unreadMail.length > 0) return attendToMail(view, '');
  if (!view.hasCalled('Read'))
    return say('Both tasks are done. Checking the report.', 'Read', file('report.md'));
  return say('', 'completeMission', { result: textOf(view, 'report.md') });
}

function research(view: View): Speech {
  const csv = textOf(view, 'matches.csv');
  const notes = textOf(view, 'notes.md');
  if (!view.hasCalled('Read')) return say('Reading the matches.', 'Read', file('matches.csv'));
  if (!view.hasCalled('Write')) {
    const content = `${seatFindings(csv)}\n${TO_DO}\n`;
    return say('First, its record by seat.', 'Write', { ...file('notes.md'), content });
  }
  if (!view.hasCalled('sendMessage')) {
    return say('', 'sendMessage', {
      to: 'director',
      content: 'Half way: rook is weaker when it moves second.',
    });
  }
  if (!view.hasCalled('checkpoint')) {
    return say('', 'checkpoint', {
      summary: {
        goal: "Research rook's matches",
        completed: ['Record by seat, in notes.md', 'Told the Director'],
        pending: ['Record by opening'],
        decisions: ['Only the matches in which rook moves second show how it meets an opening'],
      },
      resumePointer: { phase: 'seats_counted', nextAction: 'Add the openings to notes.md' },
    });
  }
  if (!notes) return say('Picking up where I left off. My notes should be here.', 'Read', file('notes.md'));
  if (!view.hasCalled('Edit')) {
    const change = { old_string: TO_DO, new_string: openingFindings(csv) };
    return say('The seats are counted already. Now the openings.', 'Edit', {
      ...file('notes.md'),
      ...change,
    });
  }
  return handIn(view, notes.replace(TO_DO, openingFindings(csv)));
}

function write(view: View): Speech {
  if (view.tasks.length === 0) return attendToMail(view, 'My task depends on the research, so I will wait.');
  if (!view.hasCalled('Read')) return say('The research is in.', 'Read', file('notes.md'));
  if (view.hasCalled('Write')) return handIn(view, 'The report is in report.md.');
  const calls: ScriptedCall[] = [
    { name: 'Write', input: { ...file('report.md'), content: reportOn(textOf(view, 'notes.md')) } },
    {
      name: 'checkpoint',
      input: {
        summary: { goal: GOAL, completed: ['report.md'], pending: [], decisions: ['The advice comes first'] },
        resumePointer: { phase: 'report_written', nextAction: 'Complete the task' },
      },
    },
  ];
  return { text: 'Writing the report, advice first.', calls };
}

function attendToMail({ unreadMail }: View, beforeWaiting: string): Speech {
  if (unreadMail.length === 0) return say(beforeWaiting, 'waitForMail', {});
  return { calls: unreadMail.map(({ messageId }) => ({ name: 'readMessage', input: { messageId } })) };
}

function handIn({ tasks }: View, result: string): Speech {
  return say('', 'completeTask', { taskId: tasks[0]?.taskId, result });
}

function say(text: string, name: string, input: object): Speech {
  return { text, calls: [{ name, input }] };
}

function file(path: string): { file_path: string } {
  return { file_path: path };
}

/** A file as the agent last read it, without the line numbers; '' if it has not. */
function textOf(view: View, path: string): string {
  const read = view.resultsOf('Read').findLast(({ input }) => input.file_path === path);
  return read?.text.replace(/^ *\d+\t/gm, '') ?? '';
}
