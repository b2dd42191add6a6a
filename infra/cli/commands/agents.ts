import type { Command } from 'commander';
import { z } from 'zod';
import { type RosterEntry, rosterEntrySchema } from '#contracts';
import { type CommonOptions, connect, withCommonOptions } from '../api/connect.ts';
import { tableText } from '../terminal/table.ts';
import { inert, jsonText } from '../terminal/text.ts';

const HELP = `
Your own agents go in agora.yaml, which \`agora init\` writes. A bot is started for each move, with
the moves so far in AGORA_MOVES (such as 3,3,4) and the prompt on stdin, and prints its column.
\`agora doctor --try <id>\` asks one for a move, and shows why it fails.`;

export function registerAgents(program: Command): void {
  const agents = program
    .command('agents')
    .description('list who can play on the running stack, and why the others cannot')
    .addHelpText('after', HELP);
  withCommonOptions(agents).action(async (options: CommonOptions) => {
    const api = await connect(options);
    const [roster, problems] = await Promise.all([
      api.get('/api/roster', rosterEntrySchema.array()),
      api.get('/api/roster/problems', z.string().array()),
    ]);
    console.log(options.json ? jsonText(roster) : rosterText(roster));
    if (problems.length > 0) {
      throw new Error(`The last edit of the agents file was not loaded.\n${problems.join('\n')}`);
    }
  });
}

function rosterText(roster: RosterEntry[]): string {
  const table = tableText(roster, {
    Agent: ({ id }) => id,
    Kind: ({ kind }) => kind,
    Model: ({ model }) => model ?? '-',
    Version: ({ config_id }) => config_id,
    Status: ({ available, has_price }) =>
      !available ? 'cannot play' : has_price ? 'ready' : 'ready, no price',
  });
  const problems = new Set(roster.flatMap(({ problem }) => problem ?? []));
  const reasons = [...problems].map((problem) => {
    const ids = roster.filter((agent) => agent.problem === problem).map(({ id }) => id);
    return `${ids.join(', ')}: ${inert(problem)}`;
  });
  return [table, reasons.join('\n')].filter(Boolean).join('\n\n');
}
