import { type RawBuilder, sql } from 'kysely';
import {
  type AnswersQuery,
  accept,
  type ExamAnswer,
  type ExamState,
  examAnswerSchema,
  type Refusal,
  type Result,
  refuse,
  unknownExam,
} from '#contracts';
import type { Bus } from '#kit';
import { BAD_CURSOR } from '../store/cursor.ts';
import { PAGE_BYTES } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';
import { readExamState } from './exams.ts';

/** A cursor holds the number and the agent of the previous page's last answer. */
const CURSOR = /^(\d{1,6}):([\w.-]+)$/;

export async function listExamAnswers(
  db: Database,
  bus: Bus,
  { exam_id, limit, cursor, ...filters }: AnswersQuery & { exam_id: string },
): Promise<Result<{ answers: ExamAnswer[]; next_cursor: string | null }>> {
  const state = await readExamState(db, bus, exam_id);
  const refusal = state ? checkAgents(state, filters) : unknownExam(exam_id);
  if (refusal) return refusal;
  const after = cursor === undefined ? ['', '-1', ''] : CURSOR.exec(cursor);
  if (!after) return BAD_CURSOR;
  // The page is cut to size in Postgres, so that the answers which do not fit are never read from disk.
  const { rows } = await sql<{ answer: string; found: number }>`
    select answer, found from (
      select answer, number, agent,
        count(*) over ()::integer as found,
        row_number() over (order by number, agent) as place,
        sum(octet_length(answer)) over (order by number, agent) as bytes
      from (
        select answer, number, agent from exam_answers as shown
        where exam_id = ${exam_id} and (number, agent) > (${after[1]}::integer, ${after[2]})
          and ${sql.join(conditionsOf(filters), sql` and `)}
        order by number, agent limit ${limit + 1}
      ) as matching
    ) as sized
    where place = 1 or (bytes <= ${PAGE_BYTES} and place <= ${limit})
    order by number, agent
  `.execute(db);
  const answers = rows.map(({ answer }) => examAnswerSchema.parse(JSON.parse(answer)));
  const last = (rows[0]?.found ?? 0) > rows.length ? answers.at(-1) : undefined;
  return accept({ answers, next_cursor: last ? `${last.number}:${last.agent}` : null });
}

type Filters = Omit<AnswersQuery, 'limit' | 'cursor'>;

function checkAgents({ entrants }: ExamState, { agent, differs_from }: Filters): Refusal | null {
  if (differs_from !== undefined && (agent ?? differs_from) === differs_from)
    return refuse(400, 'differs_from needs `agent`, which must name another agent.');
  const ids = entrants.map(({ id }) => id);
  const unknown = [agent, differs_from].find((id) => id !== undefined && !ids.includes(id));
  return unknown ? refuse(404, `"${unknown}" is not in this exam. Its agents are ${ids.join(', ')}.`) : null;
}

/** The SQL conditions for these filters. They use no join, because Postgres plans one badly on a table that has grown since it was last analysed. */
function conditionsOf({
  agent,
  differs_from,
  outcome,
  number,
  level,
  theme,
}: Filters): RawBuilder<unknown>[] {
  const outcomeOf = (id: string | undefined): RawBuilder<unknown> =>
    sql`(select outcome from exam_answers where (exam_id, number, agent) = (shown.exam_id, shown.number, ${id}))`;
  const filteredOutcome = differs_from ? outcomeOf(agent) : sql`outcome`;
  return [
    sql`true`,
    agent && sql`agent in (${agent}, ${differs_from ?? agent})`,
    differs_from && sql`(${outcomeOf(agent)} = 'right') <> (${outcomeOf(differs_from)} = 'right')`,
    outcome &&
      (outcome === 'not_right' ? sql`${filteredOutcome} <> 'right'` : sql`${filteredOutcome} = ${outcome}`),
    number !== undefined && sql`number = ${number}`,
    level && sql`level = ${level}`,
    theme && sql`theme = ${theme}`,
  ].filter((condition) => typeof condition === 'object');
}
