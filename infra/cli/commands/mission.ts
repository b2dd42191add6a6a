import type { Command } from 'commander';
import type { Limits } from '#contracts';
import { type CommonOptions, limitsOf, withCommonOptions, withLimits } from '../squad/options.ts';
import type { Terminal } from '../squad/terminal.ts';

type Actions = typeof import('../squad/mission-actions.ts');

export function registerMission(program: Command): void {
  const mission = program.command('mission').description("see and steer the squads' missions");
  const subcommand = (name: string, description: string): Command =>
    withCommonOptions(mission.command(name).description(description));

  subcommand('list', 'list the latest')
    .option('--limit <count>', 'missions on a page', '20')
    .option('--cursor <cursor>', 'go on from where the page before ended')
    .action(({ limit, cursor, ...options }: CommonOptions & { limit: string; cursor?: string }) =>
      run(options, ({ list }, terminal) => list(terminal, { limit, cursor })),
    );
  subcommand('show <id>', 'show one, with its agents, tasks and result').action(
    (id: string, options: CommonOptions) => run(options, ({ show }, terminal) => show(terminal, id)),
  );
  subcommand('follow <id>', 'narrate one from its start; Ctrl+C leaves it running').action(
    (id: string, options: CommonOptions) => run(options, ({ follow }, terminal) => follow(terminal, id)),
  );
  subcommand('amend <id> <goal>', 'change its goal').action(
    (id: string, goal: string, options: CommonOptions) =>
      run(options, ({ steer }, terminal) => steer(terminal, id, 'amend', { goal })),
  );
  subcommand('answer <id> <answer>', "answer an agent's question")
    .option('--question <id>', 'which one, if several are open')
    .action((id: string, answer: string, options: CommonOptions & { question?: string }) =>
      run(options, ({ steer }, terminal) =>
        steer(terminal, id, 'answer', { answer, questionId: options.question }),
      ),
    );
  subcommand('task <id> <text>', 'add a task to it')
    .option('--agent <id>', 'the agent that gets the task (default: leave it pending)')
    .action((id: string, text: string, options: CommonOptions & { agent?: string }) =>
      run(options, ({ task }, terminal) => task(terminal, id, text, options.agent)),
    );
  subcommand('pause <id>', 'make no more model calls').action((id: string, options: CommonOptions) =>
    run(options, ({ steer }, terminal) => steer(terminal, id, 'pause')),
  );
  withLimits(subcommand('resume <id>', 'go on, perhaps with raised limits')).action(
    (id: string, options: CommonOptions & Partial<Limits>) =>
      run(options, ({ steer }, terminal) => steer(terminal, id, 'resume', limitsOf(options))),
  );
  subcommand('cancel <id>', 'end one').action((id: string, options: CommonOptions) =>
    run(options, ({ steer }, terminal) => steer(terminal, id, 'cancel')),
  );
  subcommand('files <id>', 'list its files')
    .option('--out <folder>', 'also save them, in a new or empty folder')
    .action((id: string, options: CommonOptions & { out?: string }) =>
      run(options, ({ files }, terminal) => files(terminal, id, options.out)),
    );
}

async function run(
  options: CommonOptions,
  act: (actions: Actions, terminal: Terminal) => Promise<void>,
): Promise<void> {
  const { openTerminal } = await import('../squad/terminal.ts');
  await act(await import('../squad/mission-actions.ts'), await openTerminal(options));
}
