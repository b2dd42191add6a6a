/** Answers the dashboard's requests from the report's own data, so that its components work here unchanged. */
import { groupBy } from 'es-toolkit';
import { answersQuerySchema, detailOfReplay, problem, type Session, type ShownAnswer } from '#contracts';
import { answers, replays } from './records.ts';

const SESSION: Session = { token_required: false, operator: true, services: [] };

/** Stands in for `fetch`. */
export async function fetchFromReport(path: RequestInfo | URL): Promise<Response> {
  const { pathname, searchParams } = new URL(String(path), 'file:///');
  if (pathname === '/api/session') return Response.json(SESSION);
  const replay = replays.find(({ match }) => pathname === `/api/history/${match.id}`);
  if (replay) return Response.json(detailOfReplay(replay));
  const given = answers.filter(({ exam_id }) => pathname === `/api/exams/${exam_id}/answers`);
  if (pathname.endsWith('/answers')) return pageOfAnswers(given, searchParams);
  return Response.json(problem(404, 'It is not in this report.'), { status: 404 });
}

/** Filters and pages one exam's answers, as `GET /api/exams/:id/answers` does. The cursor is an offset. */
function pageOfAnswers(given: ShownAnswer[], parameters: URLSearchParams): Response {
  const { agent, outcome, level, theme, differs_from, cursor, limit } = answersQuerySchema.parse(
    Object.fromEntries(parameters),
  );
  const chosen = given.filter(
    (answer) =>
      (!agent || answer.agent === agent || answer.agent === differs_from) &&
      (!outcome || (outcome === 'not_right' ? answer.outcome !== 'right' : answer.outcome === outcome)) &&
      (!level || answer.position.level === level) &&
      (!theme || answer.position.theme === theme),
  );
  const listed = differs_from
    ? Object.values(groupBy(chosen, ({ number }) => number))
        .filter(isSplit)
        .flat()
    : chosen;
  const start = Number(cursor) || 0;
  const end = start + limit;
  const headers = end < listed.length ? { link: `<?cursor=${end}>; rel="next"` } : undefined;
  return Response.json(listed.slice(start, end), { headers });
}

/** Whether two agents answered a position, and exactly one of them was right. */
function isSplit(pair: ShownAnswer[]): boolean {
  return pair.length === 2 && pair.filter(({ outcome }) => outcome === 'right').length === 1;
}
