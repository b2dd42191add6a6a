import { type Command, Option } from 'commander';
import { type NewAgent, newAgentSchema, type Specialization } from '#contracts';
import { urlOption } from '../api/url-option.ts';
import { specializationOption } from '../squad/options.ts';

interface McpOptions {
  type: NewAgent['type'];
  specialization: Specialization;
  mission?: string;
  url?: string;
}

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description("serve the squad's tools over stdio, so that an MCP client joins as a worker")
    .addOption(
      new Option('--type <type>', 'its place in the squad')
        .choices(newAgentSchema.shape.type.options)
        .default('specialist'),
    )
    .addOption(specializationOption('--specialization <name>'))
    .option('--mission <id>', 'the mission that it joins (default: the default mission)')
    .addOption(urlOption())
    .addHelpText('after', '\nWith AGORA_AGENT_TOKEN set, it acts as that worker and registers none.')
    .action(async ({ type, specialization, mission, url }: McpOptions) => {
      const { connect } = await import('../api/connect.ts');
      const { namedMission } = await import('../squad/agents.ts');
      const { bridgeMcp } = await import('../squad/mcp-bridge.ts');
      const wanted = {
        type,
        missionId: namedMission(mission),
        ...(type === 'specialist' && { specialization }),
      };
      await bridgeMcp(await connect(url, process.env), wanted, process.env.AGORA_AGENT_TOKEN);
    });
}
