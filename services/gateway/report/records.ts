/** Turns matches and answers into a report's records, within the report's limits. */
import {
  type ExportedMatch,
  MAX_REPORT_ANSWERS,
  MAX_REPORT_MATCHES,
  MAX_REPORT_TEXT_BYTES,
  type ReportSummary,
  replayOf,
  type ShownAnswer,
  type Turn,
} from '#contracts';
import type { Bus } from '#kit';
import type { ExportedAnswer } from '../export/answers.ts';
import { turnsIn } from '../export/read.ts';
import { recordElement } from './page.ts';

/** Counts the prompts and replies in a report, and notes which limits the report has reached. */
export class ReportLimits {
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

export async function* matchElements(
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

export async function* answerElements(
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
