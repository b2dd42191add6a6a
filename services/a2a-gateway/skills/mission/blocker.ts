import type { MissionSummary, Pause } from '#contracts';

/** The question or pause for which a mission is waiting on its caller. */
export interface Blocker {
  /** Changes when the question or the pause reason changes, which means that the caller must be told again. */
  key: string;
  text: string;
  questionId: string | null;
}

/** What the mission waits for from its caller, or null if nothing. Of several questions, the oldest is asked first. */
export function blockerOf(
  { pause, questions: [question] }: MissionSummary,
  nameOf: (agentId: string) => string,
): Blocker | null {
  if (!pause && !question) return null;
  const lines = [
    ...(question ? [`${nameOf(question.agentId)} asks: ${question.question}`] : []),
    ...(pause ? [`The mission is paused (${pause.reason}). ${pause.detail} ${remedyOf(pause)}`] : []),
  ];
  const questionId = question?.questionId ?? null;
  return { key: `${questionId} ${pause?.reason}`, text: lines.join('\n'), questionId };
}

function remedyOf({ reason }: Pause): string {
  const cancel = 'cancel this task to get the files written so far.';
  return reason === 'stalled'
    ? `Send a message to amend the goal, or ${cancel}`
    : `Only Agora's operator can raise a limit or resume it. Wait for that, or ${cancel}`;
}
