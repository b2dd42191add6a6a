/** Streams a report, so that memory holds only one page of matches or answers at a time. */
import {
  EXAM_LOG,
  READ_EXAM,
  READ_LEADERBOARD,
  type ReportQuery,
  type ReportSummary,
  TOURNAMENT_LOG,
} from '#contracts';
import { openAnswers } from '../export/answers.ts';
import { openMatches } from '../export/read.ts';
import type { Gateway } from '../gateway.ts';
import { askOrThrow, httpError } from '../http/problems.ts';
import { readManifest } from '../readers/manifest-reader.ts';
import { readPageFrame, recordElement } from './page.ts';
import { setupOf } from './privacy.ts';
import { answerElements, matchElements, ReportLimits } from './records.ts';

/** Reads the runs before it resolves, so that an unknown or empty one can still get an HTTP status. */
export async function openReport(gateway: Gateway, query: ReportQuery): Promise<AsyncIterable<string>> {
  const { bus } = gateway;
  const { tournament, exam, replies } = query;
  const report = await readSummary(gateway, query);
  const { start, end } = await readPageFrame();
  const matches = tournament ? await openMatches(bus, { tournament }) : [];
  const answers = exam ? await openAnswers(bus, { exam }, replies) : [];
  const limits = new ReportLimits(replies);
  return (async function* (): AsyncGenerator<string> {
    yield start;
    yield* matchElements(bus, matches, limits);
    yield* answerElements(answers, limits);
    yield recordElement('report', { ...report, limits_reached: [...limits.reached] } satisfies ReportSummary);
    yield end;
  })();
}

async function readSummary(
  { bus, readTournament }: Gateway,
  { tournament, exam, anchor, replies }: ReportQuery,
): Promise<Omit<ReportSummary, 'limits_reached'>> {
  if (!tournament && !exam) throw httpError(400, 'Name a tournament or an exam to report on.');
  if (anchor && !tournament)
    throw httpError(400, "An anchor needs a tournament. An exam's scores are absolute.");
  const tournaments = await Promise.all((tournament ?? []).map(readTournament));
  const exams = await Promise.all((exam ?? []).map((exam_id) => askOrThrow(bus, READ_EXAM, { exam_id })));
  const empty =
    tournaments.find(({ played }) => played === 0) ?? exams.find(({ answered }) => answered === 0);
  if (empty) throw httpError(409, `The run ${empty.id} has no results, so there is nothing to report.`);
  const manifests = await Promise.all([
    ...tournaments.map(({ id }) => readManifest(bus, TOURNAMENT_LOG, id)),
    ...exams.map(({ id }) => readManifest(bus, EXAM_LOG, id)),
  ]);
  return {
    created_at: new Date().toISOString(),
    has_replies: replies,
    tournaments,
    ratings: tournament ? await askOrThrow(bus, READ_LEADERBOARD, { tournament, anchor }) : [],
    exams,
    setups: manifests.flatMap((manifest) => (manifest ? setupOf(manifest, replies) : [])),
  };
}
