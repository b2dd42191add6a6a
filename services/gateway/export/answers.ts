/** Streams exams' answers from history, with their whole replies. Memory holds one page. */
import { type ExamAnswer, LIST_EXAM_ANSWERS, LIST_EXAMS, MAX_PAGE_SIZE, READ_EXAM } from '#contracts';
import type { Bus } from '#kit';
import { askOrThrow, httpError } from '../http/problems.ts';
import { withLongText } from '../readers/long-texts.ts';

export interface ExportedAnswer extends ExamAnswer {
  voided: boolean;
}

type Exam = { id: string; agents: string[]; voided: boolean };

/** Returns the answers of these exams, or of all. It reads the exams first, so that a failure can get an HTTP status. */
export async function openAnswers(
  bus: Bus,
  { exam: ids, agent }: { exam?: string[]; agent?: string },
  needsWholeTexts = true,
): Promise<AsyncIterable<ExportedAnswer>> {
  const named = ids && Promise.all(ids.map((exam_id) => askOrThrow(bus, READ_EXAM, { exam_id })));
  const exams = (await (named ?? allExams(bus))).filter(({ agents }) => !agent || agents.includes(agent));
  if (agent && exams.length === 0)
    throw httpError(400, `The agent "${agent}" is in ${ids ? 'none of these exams' : 'no exam'}.`);
  return (async function* (): AsyncGenerator<ExportedAnswer> {
    for (const { id: exam_id, voided } of exams) {
      let cursor: string | undefined;
      do {
        const page = await askOrThrow(bus, LIST_EXAM_ANSWERS, {
          exam_id,
          agent,
          cursor,
          limit: MAX_PAGE_SIZE,
        });
        for (const answer of page.answers)
          yield {
            ...answer,
            attempt: needsWholeTexts ? await withLongText(bus, answer.attempt) : answer.attempt,
            voided,
          };
        cursor = page.next_cursor ?? undefined;
      } while (cursor);
    }
  })();
}

async function allExams(bus: Bus): Promise<Exam[]> {
  const exams: Exam[] = [];
  let cursor: string | undefined;
  do {
    const page = await askOrThrow(bus, LIST_EXAMS, { cursor, limit: MAX_PAGE_SIZE });
    exams.push(...page.exams);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return exams;
}
