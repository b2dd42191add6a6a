/** Parts of scripts for the scripted model. */
import {
  callTool,
  type Reply,
  type Script,
  type Speech,
  type View,
} from '../../../../infra/cli/demo/scripted-model.ts';

/** A Director that gives one task to each of these Specialists, and joins their results once all have come. */
export function delegate(view: View, specialists: readonly string[]): Speech {
  const created = view.resultsOf('createTask').map(({ json }) => json.taskId);
  const each = (name: string, inputs: object[]): Speech => ({
    calls: inputs.map((input) => ({ name, input })),
  });
  if (created.length === 0)
    return each(
      'createTask',
      specialists.map((type, index) => ({ title: `Part ${index}`, description: `For a ${type}.` })),
    );
  if (!view.hasCalled('spawnSpecialist'))
    return each(
      'spawnSpecialist',
      specialists.map((type, index) => ({ type, taskId: created[index] })),
    );
  const unread = view.unreadMail.filter(({ subject }) => subject === 'result');
  if (unread.length > 0)
    return each(
      'readMessage',
      unread.map(({ messageId }) => ({ messageId })),
    );
  const results = view.resultsOf('readMessage').map(({ text }) => text.slice(0, 1000));
  return results.length < specialists.length ? callTool('waitForMail') : complete(results.join('\n'));
}

export function complete(result: string): Speech {
  return callTool('completeMission', { result });
}

export function handIn({ tasks }: View, result: string): Speech {
  return callTool('completeTask', { taskId: tasks[0]?.taskId, result });
}

export function saveCheckpoint(nextAction: string): Speech {
  return callTool('checkpoint', {
    summary: { goal: 'As scripted', completed: [], pending: [], decisions: [] },
    resumePointer: { phase: 'scripted', nextAction },
  });
}

/** Answers the calls of a mission with these replies, in order. */
export function inOrder(...replies: (Reply | Script)[]): Script {
  let next = 0;
  return (view) => {
    const reply = replies[next++] ?? { status: 400, message: 'The script has no more replies.' };
    return typeof reply === 'function' ? reply(view) : reply;
  };
}

/** Holds a model call until the test lets it go. */
export function heldReply(reply: Reply): { script: Script; arrived: Promise<void>; release(): void } {
  let arrive = (): void => {};
  let release = (): void => {};
  const arrived = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const script: Script = async () => {
    arrive();
    await released;
    return reply;
  };
  return { script, arrived, release };
}
