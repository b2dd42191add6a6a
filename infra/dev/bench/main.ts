/** `npm run bench`. Every figure that depends on the machine stands beside a baseline from the same run. */
import { cpus, loadavg } from 'node:os';
import { Command } from 'commander';
import { ConfigError } from '#kit';
import { benchChat, CHAT_OPTIONS } from './chat/chat.ts';
import { benchEndurance, ENDURANCE_OPTIONS } from './endurance/endurance.ts';
import { benchHistory, HISTORY_OPTIONS } from './history/history.ts';
import { benchRunners, RUNNERS_OPTIONS } from './matches/runners.ts';
import { benchMatches } from './matches/throughput.ts';
import { rounded } from './measure/figures.ts';
import type { Suite } from './measure/suite.ts';
import { benchGrading } from './solver/grading.ts';
import { benchSolver, SOLVER_OPTIONS } from './solver/solver.ts';
import { benchSquads } from './squads/squads.ts';
import { benchStartup } from './startup.ts';
import { benchViewers, VIEWERS_OPTIONS } from './viewers/viewers.ts';

const SUITES: Record<string, Suite> = {
  matches: { run: benchMatches },
  runners: { run: benchRunners, options: RUNNERS_OPTIONS },
  viewers: { run: benchViewers, options: VIEWERS_OPTIONS },
  history: { run: benchHistory, options: HISTORY_OPTIONS },
  endurance: { run: benchEndurance, options: ENDURANCE_OPTIONS, isLong: true },
  startup: { run: benchStartup },
  solver: { run: benchSolver, options: SOLVER_OPTIONS },
  grading: { run: benchGrading },
  squads: { run: benchSquads },
  chat: { run: benchChat, options: CHAT_OPTIONS },
};

const names = Object.keys(SUITES);
const program = new Command('npm run bench --').argument(
  '[suites...]',
  `which to run, of ${names.join(', ')}`,
  names.filter((name) => !SUITES[name]?.isLong),
);
for (const [name, { options = [] }] of Object.entries(SUITES)) {
  for (const option of options) program.addOption(option.helpGroup(`Options of ${name}:`));
}
program.parse();

const chosen = (program.processedArgs[0] as string[]).map((name) => ({
  name,
  suite: SUITES[name] ?? program.error(`There is no suite "${name}". Choose from ${names.join(', ')}.`),
}));

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const { name, suite } of chosen) {
  console.log(`\n${name} (load average at the start: ${rounded(loadavg()[0] ?? 0)})`);
  try {
    if (!(await suite.run(program.opts()))) process.exitCode = 1;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
