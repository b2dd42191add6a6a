import { type Command, Option } from 'commander';
import {
  type ApiClient,
  type ComparisonView,
  comparisonViewSchema,
  DEFAULT_COMPARISON_MARGIN,
  DEFAULT_COMPARISON_PAIRS,
  type Manifest,
} from '#contracts';
import { connect } from '../api/connect.ts';
import { listText, progressText, resultText } from '../exams/comparison-text.ts';
import { examCrashText, gameCrashText } from '../exams/crash-cause.ts';
import { REQUIREMENTS, type Requirement, whyUnmet } from '../exams/gate.ts';
import { type PositionOptions, positionFieldsOf, withPositionOptions } from '../exams/options.ts';
import { EXIT_UNMET } from '../failure.ts';
import { start } from '../runs/actions.ts';
import { parseNumber, withStartOptions } from '../runs/options.ts';
import { requestOf } from '../runs/request.ts';
import type { Output, Run } from '../runs/run.ts';
import { registerRun } from '../runs/subcommands.ts';
import { jsonText } from '../terminal/text.ts';

interface GateOptions extends Output {
  require?: Requirement;
}

interface CompareOptions extends PositionOptions, GateOptions {
  games?: boolean;
  pairs?: number;
  margin?: number;
}

const COMPARISON: Run<ComparisonView, GateOptions> = {
  kind: 'comparison',
  viewSchema: comparisonViewSchema,
  progressText,
  resultText,
  printData(view, { require }): void {
    const reason = require && whyUnmet(require, view);
    console.log(jsonText({ ...view, gate: require && { require, passed: reason === null, reason } }));
  },
  optionsToRepeat: ({ require }) => (require ? ['--require', require] : []),
  async afterFollow(api, view, { require, json }): Promise<void> {
    const crashText = view.method === 'games' ? gameCrashText : examCrashText;
    for (const [side, agent] of view.agents.entries())
      if (view.crashes[side]) console.error(`\n${await crashText(api, view.id, agent)}`);
    if (!require) return;
    const reason = whyUnmet(require, view);
    if (reason) {
      console.error(`\n--require ${require} is not met: ${reason}.`);
      process.exitCode = EXIT_UNMET;
    } else if (!json) console.log(`\n--require ${require} is met.`);
  },
};

export function registerCompare(program: Command): void {
  const command = registerRun(program, COMPARISON, {
    description: 'find out whether agent A is better than agent B, and stop as soon as that is known',
    atOnce: 'calls or matches',
    summarySchema: comparisonViewSchema,
    listText,
    readManifest,
    withFollowOptions: (each) =>
      each.addOption(
        new Option(
          '--require <verdict>',
          `exit with ${EXIT_UNMET} unless A gets this verdict without a crash`,
        )
          .choices(Object.keys(REQUIREMENTS))
          // With either of these there is no verdict to wait for, so the gate would always pass.
          .conflicts(['detach', 'estimate']),
      ),
  })
    .option(
      '--margin <points>',
      `the largest difference that counts as the same (default: ${DEFAULT_COMPARISON_MARGIN})`,
      parseNumber,
    )
    .addOption(
      new Option('--games', 'play pairs of games, instead of asking positions').conflicts([
        'positions',
        'bank',
        'fresh',
      ]),
    )
    .option(
      '--pairs <count>',
      `with --games, the most pairs (default: ${DEFAULT_COMPARISON_PAIRS})`,
      parseNumber,
    );
  withStartOptions(withPositionOptions(command, DEFAULT_COMPARISON_PAIRS), 'positions or openings').action(
    async (agents: string[], options: CompareOptions) => {
      const { games, pairs, margin } = options;
      const api = await connect(options);
      const fields = { ...positionFieldsOf(options), games, pairs, margin };
      await start(api, COMPARISON, await requestOf(api, 'comparison', agents, options, fields), options);
    },
  );
}

async function readManifest(api: ApiClient, id: string): Promise<Manifest> {
  const { method } = await api.comparison(id);
  return api.manifest(method === 'games' ? 'tournament' : 'exam', id);
}
