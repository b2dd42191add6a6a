/** `npm run bench`: runs the benchmark suites. Most print a baseline from the same run beside their figures. */
import { cpus, loadavg } from 'node:os';
import { Command, Option } from 'commander';
import { kebabCase } from 'es-toolkit';
import { z } from 'zod';
import { benchChat, chatOptions } from './chat/chat.ts';
import { benchEndurance, enduranceOptions } from './endurance/endurance.ts';
import { benchExam } from './exam/exam.ts';
import { benchHistory, historyOptions } from './history/history.ts';
import { benchRunners, runnersOptions } from './matches/runners.ts';
import { benchMatches } from './matches/throughput.ts';
import { rounded } from './measure/figures.ts';
import { benchGrading } from './solver/grading.ts';
import { benchSolver, solverOptions } from './solver/solver.ts';
import { benchSquads } from './squads/squads.ts';
import { benchStartup } from './startup.ts';
import { benchViewers, viewersOptions } from './viewers/viewers.ts';

interface Suite {
  /** Each field becomes a flag, so no two suites may have a field of the same name. */
  options?: z.ZodObject<Record<string, z.ZodType>>;
  /** Runs only when named, since it takes long. */
  isLong?: boolean;
  /** Takes the parsed `options`, and resolves with false if a target is missed. */
  run(options: unknown): Promise<boolean>;
}

const SUITES: Record<string, Suite> = {
  matches: { run: benchMatches },
  runners: { run: benchRunners, options: runnersOptions },
  viewers: { run: benchViewers, options: viewersOptions },
  history: { run: benchHistory, options: historyOptions },
  endurance: { run: benchEndurance, options: enduranceOptions, isLong: true },
  startup: { run: benchStartup },
  solver: { run: benchSolver, options: solverOptions },
  grading: { run: benchGrading },
  exam: { run: benchExam },
  squads: { run: benchSquads },
  chat: { run: benchChat, options: chatOptions },
};

const names = Object.keys(SUITES);
const program = new Command('npm run bench --').argument(
  '[suites...]',
  `which to run, of ${names.join(', ')}`,
  names.filter((name) => !SUITES[name]?.isLong),
);
for (const [name, { options }] of Object.entries(SUITES)) {
  for (const [field, schema] of Object.entries(options?.shape ?? {})) {
    const fallback = schema.parse(undefined);
    const flag = `--${kebabCase(field)}${fallback === false ? '' : ' <value>'}`;
    const help = fallback ? `${schema.description} (default: ${fallback})` : schema.description;
    program.addOption(new Option(flag, help).helpGroup(`Options of ${name}:`));
  }
}
program.parse();

const chosen = (program.processedArgs[0] as string[]).map((name) => {
  const suite =
    SUITES[name] ?? program.error(`There is no suite "${name}". Choose from ${names.join(', ')}.`);
  const parsed = suite.options?.safeParse(program.opts());
  if (parsed?.error) program.error(z.prettifyError(parsed.error));
  return { name, run: () => suite.run(parsed?.data) };
});

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const { name, run } of chosen) {
  console.log(`\n${name} (load average at the start: ${rounded(loadavg()[0] ?? 0)})`);
  if (!(await run())) process.exitCode = 1;
}
