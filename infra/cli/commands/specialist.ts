import type { Command } from 'commander';
import { type CommonOptions, withCommonOptions } from '../api/connect.ts';
import { resumeAgent, type SpecialistRequest, startSpecialist } from '../squad/agents.ts';
import { openContext } from '../squad/context.ts';
import { resumeOption, specializationOption } from '../squad/options.ts';

export function registerSpecialist(program: Command): void {
  const specialist = program
    .command('specialist')
    .description('start a Specialist and narrate its work; Ctrl+C parks it')
    .addOption(specializationOption('--type <type>'))
    .option('--task <text>', 'what it should do (default: wait for a task)')
    .option('--mission <id>', 'the mission that it joins (default: the default mission)')
    .option('--detach', 'leave it running, and do not follow it')
    .addOption(resumeOption(['task', 'mission']));
  withCommonOptions(specialist, 'print only the outcome, as JSON').action(
    async (options: CommonOptions & SpecialistRequest & { resume?: string }) => {
      const context = await openContext(options);
      if (options.resume !== undefined) await resumeAgent(context, options.resume, options.detach);
      else await startSpecialist(context, options);
    },
  );
}
