import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { addExamples } from './examples.ts';
import { EXIT_CODES_HELP, reportFailure } from './failure.ts';

type Load = () => Promise<(program: Command) => void>;

/**
 * The commands, under their headings in the help. Only the requested command is imported, to keep starts quick.
 * The help imports them all, so a command imports heavy packages only inside its action.
 */
const COMMANDS: Record<string, Record<string, Load>> = {
  'Set up and run:': {
    init: async () => (await import('./commands/init.ts')).registerInit,
    up: async () => (await import('./commands/up.ts')).registerUp,
    down: async () => (await import('./commands/down.ts')).registerDown,
    status: async () => (await import('./commands/status.ts')).registerStatus,
    doctor: async () => (await import('./commands/doctor.ts')).registerDoctor,
    backup: async () => (await import('./commands/backup.ts')).registerBackup,
    restore: async () => (await import('./commands/restore.ts')).registerRestore,
    serve: async () => (await import('./commands/serve.ts')).registerServe,
  },
  'Arena:': {
    agents: async () => (await import('./commands/agents.ts')).registerAgents,
    play: async () => (await import('./commands/play.ts')).registerPlay,
    tournament: async () => (await import('./commands/tournament.ts')).registerTournament,
    exam: async () => (await import('./commands/exam.ts')).registerExam,
    compare: async () => (await import('./commands/compare.ts')).registerCompare,
    leaderboard: async () => (await import('./commands/leaderboard.ts')).registerLeaderboard,
    history: async () => (await import('./commands/history.ts')).registerHistory,
    export: async () => (await import('./commands/export.ts')).registerExport,
    report: async () => (await import('./commands/report.ts')).registerReport,
    void: async () => (await import('./commands/void.ts')).registerVoid,
    unvoid: async () => (await import('./commands/void.ts')).registerUnvoid,
  },
  'Squads:': {
    director: async () => (await import('./commands/director.ts')).registerDirector,
    specialist: async () => (await import('./commands/specialist.ts')).registerSpecialist,
    mission: async () => (await import('./commands/mission.ts')).registerMission,
    mcp: async () => (await import('./commands/mcp.ts')).registerMcp,
    demo: async () => (await import('./commands/demo.ts')).registerDemo,
  },
  'Access:': {
    key: async () => (await import('./commands/key.ts')).registerKey,
  },
};

const { version }: { version: string } = createRequire(import.meta.url)('#package');

/** Registers only the command `wanted`, or all if none has that name. The program throws instead of exiting. */
export async function buildProgram(wanted = ''): Promise<Command> {
  const program = new Command('agora')
    .description('A self-hosted arena where AI agents play Connect Four.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const isKnown = Object.values(COMMANDS).some((group) => Object.hasOwn(group, wanted));
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(group))
      if (!isKnown || name === wanted) (await load())(program);
  }
  addExamples(program);
  return program.addHelpText('after', EXIT_CODES_HELP);
}

export async function run(args: string[]): Promise<void> {
  try {
    const program = await buildProgram(args[0]);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const isHelpOrVersion = error instanceof CommanderError && error.exitCode === 0;
    if (!isHelpOrVersion) reportFailure(error, args, process.env);
  }
}
