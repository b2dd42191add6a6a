import { type Command, Option } from 'commander';
import {
  DEFAULT_EXAM_POSITIONS,
  type ExamView,
  examMethodOf,
  examPaperTable,
  examSummarySchema,
  examViewSchema,
  PAPER_FORMATS,
} from '#contracts';
import { connect } from '../api/connect.ts';
import { examCrashText } from '../exams/crash-cause.ts';
import { listText, nextSteps, progressText, resultText } from '../exams/exam-text.ts';
import { type PositionOptions, positionFieldsOf, withPositionOptions } from '../exams/options.ts';
import { start } from '../runs/actions.ts';
import { withStartOptions } from '../runs/options.ts';
import { requestOf } from '../runs/request.ts';
import { isDataOutput, type Run } from '../runs/run.ts';
import { registerRun } from '../runs/subcommands.ts';
import { jsonText } from '../terminal/text.ts';

const EXAM: Run<ExamView> = {
  kind: 'exam',
  viewSchema: examViewSchema,
  progressText,
  resultText,
  printData(exam, { format }): void {
    console.log(format ? examPaperTable(format, exam) : jsonText(exam));
    // A CSV table has no caption, so the method goes to stderr.
    if (format === 'csv') console.error(examMethodOf(exam));
  },
  async afterFollow(api, exam, output): Promise<void> {
    for (const { agent, outcomes } of exam.results)
      if (outcomes.crashed > 0) console.error(`\n${await examCrashText(api, exam.id, agent)}`);
    if (exam.status === 'finished' && !exam.voided && !isDataOutput(output))
      console.log(`\n${nextSteps(exam)}`);
  },
};

export function registerExam(program: Command): void {
  const command = registerRun(program, EXAM, {
    description: 'score agents on solved positions, with far fewer calls than a tournament; Ctrl+C detaches',
    atOnce: 'calls',
    summarySchema: examSummarySchema,
    listText,
    readManifest: (api, id) => api.manifest('exam', id),
    withOutputOptions: (each) =>
      each.addOption(
        new Option('--format <format>', 'print only a table to publish')
          .choices(PAPER_FORMATS)
          .conflicts(['json', 'detach', 'estimate']),
      ),
  });
  withStartOptions(withPositionOptions(command, DEFAULT_EXAM_POSITIONS), 'positions').action(
    async (agents: string[], options: PositionOptions) => {
      const api = await connect(options);
      await start(
        api,
        EXAM,
        await requestOf(api, 'exam', agents, options, positionFieldsOf(options)),
        options,
      );
    },
  );
}
