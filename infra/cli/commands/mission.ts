import type { Command } from 'commander';
import type { Limits } from '#contracts';
import { type CommonOptions, withCommonOptions } from '../api/stack-options.ts';
import { limitsOf, withLimits } from '../squad/options.ts';
import type { Terminal } from '../squad/terminal.ts';
import type { UploadOptions } from '../squad/upload.ts';

type Actions = typeof import('../squad/mission-actions.ts');

export function registerMission(program: Command): void {
  const mission = program
    .command('mission')
    .description("see and steer the squads' missions")
    .addHelpText('after', '\nAn id may be `latest`, the newest mission, or `default`, the default one.');
  addViews(mission);
  addSteering(mission);
}

function addViews(mission: Command): void {
  subcommand(mission, 'list', 'list the latest')
    .option('--limit <count>', 'missions on a page', '20')
    .option('--cursor <cursor>', 'go on from where the page before ended')
    .action(async ({ limit, cursor, ...options }: CommonOptions & { limit: string; cursor?: string }) => {
      const { actions, terminal } = await load(options);
      await actions.list(terminal, { limit, cursor });
    });
  subcommand(mission, 'status', 'give a short account of one, and say what it waits for')
    .argument('[id]', 'the mission', 'latest')
    .action((typed: string, options: CommonOptions) =>
      run(typed, options, ({ status }, terminal, id) => status(terminal, id)),
    );
  subcommand(mission, 'show <id>', 'show one, with its agents, tasks and result').action(
    (typed: string, options: CommonOptions) =>
      run(typed, options, ({ show }, terminal, id) => show(terminal, id)),
  );
  subcommand(mission, 'follow <id>', 'narrate one from its start; Ctrl+C leaves it running')
    .option('--new', 'narrate only what happens from now on')
    .action((typed: string, options: CommonOptions & { new?: true }) =>
      run(typed, options, ({ follow }, terminal, id) => follow(terminal, id, options.new)),
    );
  subcommand(mission, 'files <id>', 'list its files')
    .option('--out <folder>', 'also save them, in a new or empty folder')
    .action((typed: string, options: CommonOptions & { out?: string }) =>
      run(typed, options, ({ files }, terminal, id) => files(terminal, id, options.out)),
    );
}

function addSteering(mission: Command): void {
  subcommand(mission, 'amend <id> <goal>', 'change its goal').action(
    (typed: string, goal: string, options: CommonOptions) =>
      run(typed, options, ({ steer }, terminal, id) => steer(terminal, id, 'amend', { goal })),
  );
  subcommand(mission, 'answer <id> <answer>', "answer an agent's question")
    .option('--question <id>', 'which one, if several are open')
    .action((typed: string, answer: string, options: CommonOptions & { question?: string }) =>
      run(typed, options, ({ steer }, terminal, id) =>
        steer(terminal, id, 'answer', { answer, questionId: options.question }),
      ),
    );
  subcommand(mission, 'task <id> <text>', 'add a task to it')
    .option('--agent <id>', 'the agent that gets the task (default: leave it pending)')
    .action((typed: string, text: string, options: CommonOptions & { agent?: string }) =>
      run(typed, options, ({ task }, terminal, id) => task(terminal, id, text, options.agent)),
    );
  subcommand(mission, 'upload <id> <files...>', 'add files to it; asks before it replaces one')
    .option('--to <folder>', "the folder among the mission's files (default: the top)")
    .option('--replace', 'replace files without asking')
    .action((typed: string, files: string[], options: CommonOptions & UploadOptions) =>
      run(typed, options, async (_actions, terminal, id) =>
        (await import('../squad/upload.ts')).upload(terminal, id, files, options),
      ),
    );
  subcommand(mission, 'pause <id>', 'make no more model calls').action(
    (typed: string, options: CommonOptions) =>
      run(typed, options, ({ steer }, terminal, id) => steer(terminal, id, 'pause')),
  );
  withLimits(subcommand(mission, 'resume <id>', 'go on, perhaps with raised limits')).action(
    (typed: string, options: CommonOptions & Partial<Limits>) =>
      run(typed, options, ({ steer }, terminal, id) => steer(terminal, id, 'resume', limitsOf(options))),
  );
  subcommand(mission, 'cancel <id>', 'end one').action((typed: string, options: CommonOptions) =>
    run(typed, options, ({ steer }, terminal, id) => steer(terminal, id, 'cancel')),
  );
  subcommand(mission, 'delete <id>', 'delete one for good, with its files, transcripts, mail and events')
    .option('--yes', 'do not ask first, as it does at a terminal')
    .action((typed: string, options: CommonOptions & { yes?: true }) =>
      run(typed, options, ({ remove }, terminal, id) => remove(terminal, id, options.yes)),
    );
}

function subcommand(mission: Command, name: string, description: string): Command {
  return withCommonOptions(mission.command(name).description(description));
}

async function load(options: CommonOptions): Promise<{ actions: Actions; terminal: Terminal }> {
  const { openTerminal } = await import('../squad/terminal.ts');
  return { actions: await import('../squad/mission-actions.ts'), terminal: await openTerminal(options) };
}

async function run(
  typedId: string,
  options: CommonOptions,
  act: (actions: Actions, terminal: Terminal, id: string) => Promise<void>,
): Promise<void> {
  const { resolveId } = await import('../api/latest.ts');
  const { actions, terminal } = await load(options);
  await act(actions, terminal, await resolveId(terminal.api, 'mission', typedId));
}
