import { type Command, Option } from 'commander';
import { type NewAgent, newAgentSchema, type Specialization } from '#contracts';
import { connect, type StackOptions, withStackOptions } from '../api/connect.ts';
import { namedMission } from '../squad/agents.ts';
import { specializationOption } from '../squad/options.ts';

interface McpOptions extends StackOptions {
  type: NewAgent['type'];
  specialization: Specialization;
  mission?: string;
}

export function registerMcp(program: Command): void {
  const mcp = program
    .command('mcp')
    .description("serve the squad's tools over stdio, so that an MCP client joins as a worker")
    .addOption(
      new Option('--type <type>', 'its place in the squad')
        .choices(newAgentSchema.shape.type.options)
        .default('specialist'),
    )
    .addOption(specializationOption('--specialization <name>'))
    .option('--mission <id>', 'the mission that it joins (default: the default mission)');
  withStackOptions(mcp)
    .addHelpText('after', '\nWith AGORA_AGENT_TOKEN set, it acts as that worker and registers none.')
    .action(async ({ type, specialization, mission, ...stack }: McpOptions) => {
      const { bridgeMcp } = await import('../squad/mcp-bridge.ts');
      const api = await connect(stack);
      const wanted = {
        type,
        missionId: await namedMission(api, mission),
        ...(type === 'specialist' && { specialization }),
      };
      await bridgeMcp(api, wanted, process.env.AGORA_AGENT_TOKEN);
    });
}
