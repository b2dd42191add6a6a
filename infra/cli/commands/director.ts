import type { Command } from 'commander';
import { limitsSchema } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { type CommonOptions, withCommonOptions } from '../api/connect.ts';
import { type DirectorRequest, resumeAgent, startDirector } from '../squad/agents.ts';
import { openContext } from '../squad/context.ts';
import { resumeOption, withLimits } from '../squad/options.ts';
import { collect } from '../terminal/list-options.ts';

type DirectorOptions = CommonOptions & DirectorRequest & { resume?: string };

export function registerDirector(program: Command): void {
  const director = program
    .command('director')
    .description('start a mission and narrate its squad; Ctrl+C parks the Director')
    .argument('[goal...]', 'what the squad should do')
    .option('--files <folder>', 'copy this folder into the mission, without secret and git-ignored files')
    .option(
      '--include <path>',
      'also copy this path in the folder, which would be left out (repeatable)',
      collect,
    )
    .option('--detach', 'leave it running, and do not follow it')
    .addOption(resumeOption(['files', ...limitsSchema.keyof().options]));
  withCommonOptions(withLimits(director), 'print only the outcome, as JSON').action(
    async (words: string[], options: DirectorOptions) => {
      const { files, include, detach, resume } = options;
      const goal = words.length > 0 ? words.join(' ') : undefined;
      if (resume !== undefined && goal !== undefined) {
        throw new UsageError('--resume takes no goal. To change the goal, use `agora mission amend`.');
      }
      if (include && files === undefined) throw new UsageError('--include needs --files <folder>.');
      const context = await openContext(options);
      if (resume !== undefined) await resumeAgent(context, resume, detach);
      else await startDirector(context, { ...options, goal });
    },
  );
}
