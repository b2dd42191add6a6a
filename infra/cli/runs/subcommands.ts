/** Registers the command of a kind of run, with the subcommands that all kinds have. */
import { Readable } from 'node:stream';
import type { Command } from 'commander';
import type { z } from 'zod';
import type { ApiClient, Manifest } from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import { saveExport } from '../export/write.ts';
import { jsonText } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';
import * as actions from './actions.ts';
import { type LimitOptions, limitsOf, withLimits } from './options.ts';
import { COMMAND_NAMES, type Output, type Run, type RunView } from './run.ts';

interface RunCommand<Summary> {
  description: string;
  /** What the run does concurrently, such as "matches". */
  atOnce: string;
  summarySchema: z.ZodType<Summary>;
  listText(runs: readonly Summary[]): string;
  readManifest(api: ApiClient, id: string): Promise<Manifest>;
  /** Adds this kind's options to the subcommands that follow a run. */
  withFollowOptions?(command: Command): void;
  /** Adds this kind's options to the subcommands that print a run's results. */
  withOutputOptions?(command: Command): void;
}

/** Returns the subcommand `start`, to which the caller adds its own options and the action. */
export function registerRun<View extends RunView, Options extends Output, Summary>(
  program: Command,
  run: Run<View, Options>,
  spec: RunCommand<Summary>,
): Command {
  const { kind } = run;
  const parent = program
    .command(COMMAND_NAMES[kind])
    .description(spec.description)
    .addHelpText(
      'after',
      `\n\`agora ${COMMAND_NAMES[kind]} start --help\` lists the options of a new one.\nWherever an id is asked for, \`latest\` is the newest ${kind}.`,
    );
  const subcommand = (name: string, description: string, isDefault = false): Command =>
    withCommonOptions(parent.command(name, { isDefault }).description(description));
  type Typed = Options & LimitOptions & { output?: string };
  const onRun = (
    name: string,
    description: string,
    act: (api: ApiClient, id: string, options: Typed) => Promise<void>,
  ): Command =>
    subcommand(`${name} <id>`, description).action(async (typed: string, options: Typed) => {
      const api = await connect(options);
      await act(api, await resolveId(api, kind, typed), options);
    });

  const start = withLimits(subcommand('start [agents...]', 'start one (the default)', true), spec.atOnce);
  const resume = onRun('resume', 'go on, perhaps with other limits', (api, id, options) =>
    actions.steer(api, run, id, 'resume', options, limitsOf(options)),
  );
  withLimits(resume, spec.atOnce)
    .option('--no-max-cost', 'lift the cap on cost')
    .option('--no-max-calls', 'lift the cap on calls');
  const follow = onRun('follow', 'follow one to its results', (api, id, options) =>
    actions.follow(api, run, id, options),
  );
  const show = onRun('show', 'show one as it stands', (api, id, options) =>
    actions.show(api, run, id, options),
  );
  for (const command of [start, resume, follow]) spec.withFollowOptions?.(command);
  for (const command of [start, resume, follow, show]) spec.withOutputOptions?.(command);

  onRun('pause', 'make no more calls', (api, id, options) => actions.steer(api, run, id, 'pause', options));
  onRun('cancel', 'end one', (api, id, options) => actions.steer(api, run, id, 'cancel', options));
  onRun('manifest', 'print how one was set up, for --manifest', async (api, id, { output }) => {
    const text = jsonText(await spec.readManifest(api, id));
    if (output === undefined) return console.log(text);
    await saveExport(Readable.from([`${text}\n`]), typedPath(output));
    console.error(`Wrote ${output}`);
  }).option('-o, --output <file>', 'write it to this file');
  subcommand('list', 'list the latest').action(async (options: CommonOptions) => {
    const api = await connect(options);
    const runs = await api.get(`/api/${kind}s?limit=20`, spec.summarySchema.array());
    console.log(options.json ? jsonText(runs) : spec.listText(runs));
  });
  return start;
}
