import { execa } from 'execa';
import { CLI_ENTRY } from '../../stack/services.ts';
import { quantile, rounded } from './measure/figures.ts';
import { withStack } from './measure/with-stack.ts';

const STARTS = 3;
const TARGET_SECONDS = 8;

/** Times warm starts. The first start creates the stores, and is not timed. False if any misses the target. */
export function benchStartup(): Promise<boolean> {
  return withStack('default', async (stack) => {
    const starts: number[] = [];
    const baselines: number[] = [];
    for (let start = 0; start < STARTS; start++) {
      await stack.stop();
      baselines.push(await secondsOf(() => execa(process.execPath, [CLI_ENTRY, '--version'])));
      starts.push(await secondsOf(() => stack.start()));
    }
    const { processes, mongodb_url } = stack.status();
    console.table([
      {
        'warm starts': STARTS,
        processes: processes.length,
        'median s': rounded(quantile(starts, 0.5)),
        'slowest s': rounded(Math.max(...starts)),
        'under s': TARGET_SECONDS,
        'median s of agora --version': rounded(quantile(baselines, 0.5)),
      },
    ]);
    if (!mongodb_url) console.log('MongoDB did not start, so this was not the whole stack.');
    return mongodb_url !== null && Math.max(...starts) < TARGET_SECONDS;
  });
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}
