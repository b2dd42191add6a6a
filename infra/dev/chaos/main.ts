/** `npm run chaos`. */
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { childController, messageOf } from '#kit';
import { chaosCommand, type Options } from './options.ts';
import { describeFindings, describeWork, type Tally, tallyOf } from './report.ts';
import { runChaos } from './run.ts';
import { HARMLESS_FAULTS, SABOTAGES } from './sabotage.ts';
import { flapsOf, scheduleOf } from './schedule.ts';

const options = chaosCommand().parse().opts<Options>();
const seeds = options.seeds ?? [options.seed];
const sabotage = options.sabotage ? SABOTAGES[options.sabotage] : undefined;
const interrupt = childController();
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => interrupt.abort(new Error('Interrupted.')));

const passed: { seed: number; tally: Tally; settledInMs: number }[] = [];
for (const seed of seeds) if (!interrupt.signal.aborted) await runSeed(seed);
if (seeds.length > 1) summarize();
process.exit(passed.length === seeds.length ? 0 : 1);

async function runSeed(seed: number): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), `agora-chaos-${seed}-`));
  const { flap, faults: count } = options;
  const scheduled = flap ? flapsOf(seed, count, flap) : scheduleOf(seed, count);
  const faults = sabotage ? (sabotage.faults ?? HARMLESS_FAULTS) : scheduled;
  const say = (line: string): void => console.log(`  ${line}`);
  console.log(`Seed ${seed}`);
  try {
    const withinMs = options.within * 1000;
    const verdict = await runChaos({ seed, faults, withinMs, sabotage, home, say, signal: interrupt.signal });
    const { violations, settledInMs } = verdict;
    const tally = tallyOf(verdict);
    if (violations.length === 0) passed.push({ seed, tally, settledInMs });
    console.log(
      `Seed ${seed} ${violations.length === 0 ? 'passed' : 'FAILED'}: ${describeWork([tally], settledInMs)}`,
    );
    for (const line of describeFindings(verdict)) console.log(line);
    if (sabotage) {
      const isCaught = violations.some(({ check }) => check === sabotage.caughtBy);
      console.log(`The check "${sabotage.caughtBy}" ${isCaught ? 'caught' : 'MISSED'} the sabotage.`);
    }
  } catch (error) {
    console.log(`Seed ${seed} FAILED: ${messageOf(error)}`);
  }
  if (options.keep || passed.at(-1)?.seed !== seed) console.log(`Its logs, data and journal are in ${home}`);
  else await rm(home, { recursive: true, force: true, maxRetries: 5 });
}

function summarize(): void {
  const failed = seeds.filter((seed) => !passed.some((run) => run.seed === seed));
  console.log(`\n${passed.length} of ${seeds.length} seeds passed.`);
  const slowestMs = Math.max(...passed.map(({ settledInMs }) => settledInMs));
  const tallies = passed.map(({ tally }) => tally);
  if (passed.length > 0) console.log(`In those: ${describeWork(tallies, slowestMs)}.`);
  if (failed.length > 0) console.log(`Not passed: ${failed.join(', ')}.`);
}
