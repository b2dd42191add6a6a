/** The data that the gateway wrote into this report's file. */
import { z } from 'zod';
import { type ReportRecordName, replaySchema, reportSummarySchema, shownAnswerSchema } from '#contracts';

function readRecords<Parsed>(name: ReportRecordName, schema: z.ZodType<Parsed>): Parsed[] {
  const elements = document.querySelectorAll(`script[data-record="${name}"]`);
  return [...elements].map(({ textContent }) => schema.parse(JSON.parse(textContent)));
}

export const report = reportSummarySchema.parse(readRecords('report', z.unknown())[0]);
/** Newest first. */
export const replays = readRecords('match', replaySchema);
export const answers = readRecords('answer', shownAnswerSchema);
