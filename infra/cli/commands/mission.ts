import type { Command } from 'commander';
import { type CommonOptions, withCommonOptions } from '../api/connect.ts';
import { resolveId } from '../api/latest.ts';
import { openContext, type SquadContext } from '../squad/context.ts';
import * as actions from '../squad/mission-actions.ts';
import { limitsOf, withLimits } from '../squad/options.ts';
import { upload } from '../squad/upload.ts';

export function registerMission(program: Command): void {
  const mission = program
    .command('mission')
    .description("see and steer the squads' missions")
    .addHelpText('after', '\nAn id may be `latest`, the newest mission, or `default`, the default one.');
  const subcommand = (name: string, description: string): Command =>
    withCommonOptions(mission.command(name).description(description));

  subcommand('list', 'list the latest')
    .option('--limit <count>', 'missions on a page', '20')
    .option('--cursor <cursor>', 'continue after the previous page')
    .action(async ({ limit, cursor, ...options }: CommonOptions & { limit: string; cursor?: string }) =>
      actions.list(await openContext(options), { limit, cursor }),
    );
  subcommand('status', 'summarise one, and say what it waits for')
    .argument('[id]', 'the mission', 'latest')
    .action(onMission(actions.status));
  subcommand('show <id>', 'show one, with its agents, tasks and result').action(onMission(actions.show));
  subcommand('follow <id>', 'narrate one from its start; Ctrl+C leaves it running')
    .option('--new', 'narrate only what happens from now on')
    .action(onMission(actions.follow));
  subcommand('files <id>', 'list its files')
    .option('--out <folder>', 'also save them, in a new or empty folder')
    .action(onMission(actions.files));

  subcommand('amend <id> <goal>', 'change its goal').action(
    onMission((context, id, goal: string) => actions.steer(context, id, 'amend', { goal })),
  );
  subcommand('answer <id> <answer>', "answer an agent's question")
    .option('--question <id>', 'which one, if several are open')
    .action(
      onMission((context, id, answer: string, { question }: { question?: string }) =>
        actions.steer(context, id, 'answer', { answer, questionId: question }),
      ),
    );
  subcommand('task <id> <text>', 'add a task to it')
    .option('--agent <id>', 'the agent that gets the task (default: leave it pending)')
    .action(onMission(actions.task));
  subcommand('upload <id> <files...>', 'add files to it; asks before it replaces one')
    .option('--to <folder>', "the folder among the mission's files (default: the top)")
    .option('--replace', 'replace files without asking')
    .action(onMission(upload));
  subcommand('pause <id>', 'make no more model calls').action(
    onMission((context, id) => actions.steer(context, id, 'pause')),
  );
  withLimits(subcommand('resume <id>', 'go on, perhaps with raised limits')).action(
    onMission((context, id, options: object) => actions.steer(context, id, 'resume', limitsOf(options))),
  );
  subcommand('cancel <id>', 'end one').action(
    onMission((context, id) => actions.steer(context, id, 'cancel')),
  );
  subcommand('delete <id>', 'delete one for good, with its files, transcripts, mail and events')
    .option('--yes', 'do not ask first, as it does at a terminal')
    .action(onMission(actions.remove));
}

/** Connects to the stack and resolves `latest`, then calls `act` with the command's other arguments and its options. */
function onMission<Rest extends unknown[]>(
  act: (context: SquadContext, id: string, ...rest: Rest) => Promise<void>,
): (this: Command, typedId: string, ...rest: Rest) => Promise<void> {
  return async function (typedId, ...rest) {
    const context = await openContext(this.opts());
    await act(context, await resolveId(context.api, 'mission', typedId), ...rest);
  };
}
