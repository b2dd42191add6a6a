import type { MissionSummary, Pause } from '#contracts';

/** Why a mission waits for its caller. */
export interface Blocker {
  /** Changes when there is something new to say. */
  key: string;
  text: string;
  questionId: string | null;
}

/** Null while it simply works. Of several questions, the oldest is put first. */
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
