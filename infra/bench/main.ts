/** `npm run bench`. Every figure that depends on the machine stands beside a baseline from the same run. */
import { cpus } from 'node:os';
import { Command } from 'commander';
import { benchChat, DEFAULT_BOTS, DEFAULT_SAY_EVERY_SECONDS } from './chat.ts';
import { benchGrading } from './grading.ts';
import { benchSolver, DEFAULT_SETS } from './solver.ts';
import { benchSquads } from './squads.ts';

const program = new Command('npm run bench --')
  .argument('[suites...]', 'which to run, of solver, grading, squads and chat', [
    'solver',
    'grading',
    'squads',
    'chat',
  ])
  .option('--sets <folder>', "the folder of Pascal Pons' test sets, which the solver suite needs")
  .option('--only <sets>', 'which of them, apart by commas; L1_R2:50 takes the first 50', DEFAULT_SETS)
  .option('--weak', 'solve only for win, draw or loss', false)
  .option(
    '--reference <command>',
    'a solver to time beside ours: it reads a position a line, and prints a line for each',
  )
  .option('--bots <number>', 'how many bots chat', String(DEFAULT_BOTS))
  .option('--say-every <seconds>', 'how often each of them speaks', String(DEFAULT_SAY_EVERY_SECONDS))
  .parse();
const options = program.opts<{
  sets?: string;
  only: string;
  weak: boolean;
  reference?: string;
  bots: string;
  sayEvery: string;
}>();

const SUITES: Record<string, () => Promise<boolean>> = {
  solver: () => benchSolver(options),
  grading: benchGrading,
  squads: benchSquads,
  chat: () => benchChat(options),
};

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of program.processedArgs[0] as string[]) {
  const suite =
    SUITES[name] ??
    program.error(`There is no suite "${name}". Choose from ${Object.keys(SUITES).join(', ')}.`);
  console.log(`\n${name}`);
  if (!(await suite())) process.exitCode = 1;
}
