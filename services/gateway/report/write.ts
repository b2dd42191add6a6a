/** Streams a report, so that memory holds only one page of matches or answers at a time. */
import {
  EXAM_LOG,
  type ExportedMatch,
  MAX_REPORT_ANSWERS,
  MAX_REPORT_MATCHES,
  MAX_REPORT_TEXT_BYTES,
  READ_EXAM,
  READ_LEADERBOARD,
  type ReportQuery,
  type ReportSummary,
  replayOf,
  type ShownAnswer,
  TOURNAMENT_LOG,
  type Turn,
} from '#contracts';
import type { Bus } from '#kit';
import { type ExportedAnswer, openAnswers } from '../export/answers.ts';
import { openMatches, turnsIn } from '../export/read.ts';
import type { Gateway } from '../gateway.ts';
import { askOrThrow, httpError } from '../http/problems.ts';
import { readManifest } from '../readers/manifest-reader.ts';
import { readPageFrame, recordElement } from './page.ts';
import { setupOf } from './privacy.ts';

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
  { tournament, exam, replies }: ReportQuery,
): Promise<Omit<ReportSummary, 'limits_reached'>> {
  if (!tournament && !exam) throw httpError(400, 'Name a tournament or an exam to report on.');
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
    ratings: tournament ? await askOrThrow(bus, READ_LEADERBOARD, { tournament }) : [],
    exams,
    setups: manifests.flatMap((manifest) => (manifest ? setupOf(manifest, replies) : [])),
  };
}

/** Counts the prompts and replies in a report, and notes which limits the report has reached. */
class ReportLimits {
  readonly reached = new Set<ReportSummary['limits_reached'][number]>();
  readonly #wantsTexts: boolean;
  #textBytes = 0;

  constructor(wantsTexts: boolean) {
    this.#wantsTexts = wantsTexts;
  }

  get takesTexts(): boolean {
    return this.#wantsTexts && !this.reached.has('texts');
  }

  /** Counts a turn or an attempt, and says whether it fits. */
  admit(texts: unknown): boolean {
    this.#textBytes += Buffer.byteLength(JSON.stringify(texts));
    if (this.#textBytes > MAX_REPORT_TEXT_BYTES) this.reached.add('texts');
    return this.takesTexts;
  }
}

async function* matchElements(
  bus: Bus,
  matches: AsyncIterable<ExportedMatch> | ExportedMatch[],
  limits: ReportLimits,
): AsyncGenerator<string> {
  let count = 0;
  for await (const exported of matches) {
    if (exported.match.status === 'playing') continue;
    if (++count > MAX_REPORT_MATCHES) {
      limits.reached.add('matches');
      return;
    }
    const turns = limits.takesTexts ? await readTurns(bus, exported, limits) : undefined;
    yield recordElement('match', replayOf(exported.match, exported.grading, turns));
  }
}

/** A match's turns with their whole texts, or undefined if they do not fit. */
async function readTurns(bus: Bus, match: ExportedMatch, limits: ReportLimits): Promise<Turn[] | undefined> {
  const turns: Turn[] = [];
  for await (const { turn } of turnsIn(bus, [match])) {
    if (!limits.admit(turn)) return undefined;
    turns.push(turn);
  }
  return turns;
}

async function* answerElements(
  answers: AsyncIterable<ExportedAnswer> | ExportedAnswer[],
  limits: ReportLimits,
): AsyncGenerator<string> {
  let count = 0;
  for await (const { attempt, voided: _, ...answer } of answers) {
    if (++count > MAX_REPORT_ANSWERS) {
      limits.reached.add('answers');
      return;
    }
    const shown: ShownAnswer = limits.takesTexts && limits.admit(attempt) ? { ...answer, attempt } : answer;
    yield recordElement('answer', shown);
  }
}
