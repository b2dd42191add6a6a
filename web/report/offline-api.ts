/** Answers the dashboard's requests from the report's own data, so that its components work here unchanged. */
import { detailOfReplay, problem, type Session } from '#contracts';
import { replays } from './records.ts';

const SESSION: Session = { token_required: false, operator: true, services: [] };

/** Stands in for `fetch`. */
export async function fetchFromReport(path: RequestInfo | URL): Promise<Response> {
  const { pathname } = new URL(String(path), 'file:///');
  if (pathname === '/api/session') return Response.json(SESSION);
  const replay = replays.find(({ match }) => pathname === `/api/history/${match.id}`);
  if (replay) return Response.json(detailOfReplay(replay));
  return Response.json(problem(404, 'It is not in this report.'), { status: 404 });
}
