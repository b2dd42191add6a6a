import type { Command } from 'commander';
import { tournamentSummarySchema } from '#contracts';
import { connect } from '../api/connect.ts';
import { start } from '../runs/actions.ts';
import { parseNumber, type StartOptions, withStartOptions } from '../runs/options.ts';
import { requestOf } from '../runs/request.ts';
import { registerRun } from '../runs/subcommands.ts';
import { TOURNAMENT } from '../tournaments/tournament-run.ts';
import { listText } from '../tournaments/tournament-text.ts';

const DEFAULT_PAIRS = 10;

interface TournamentOptions extends StartOptions {
  pairs?: number;
  gauntlet?: boolean;
}

export function registerTournament(program: Command): void {
  const command = registerRun(program, TOURNAMENT, {
    description: 'run a tournament and follow it; Ctrl+C detaches',
    atOnce: 'matches',
    summarySchema: tournamentSummarySchema,
    listText,
    readManifest: (api, id) => api.manifest('tournament', id),
  })
    .option(
      '--pairs <count>',
      `openings for each pairing, each played from both sides (default: ${DEFAULT_PAIRS})`,
      parseNumber,
    )
    .option('--gauntlet', 'the first agent meets each of the others, and they do not meet');
  withStartOptions(command, 'openings').action(async (agents: string[], options: TournamentOptions) => {
    const api = await connect(options);
    const isSized = options.budget !== undefined || options.manifest !== undefined;
    const request = await requestOf(api, 'tournament', agents, options, {
      pairs: options.pairs ?? (isSized ? undefined : DEFAULT_PAIRS),
      format: options.gauntlet ? 'gauntlet' : undefined,
    });
    await start(api, TOURNAMENT, request, options);
  });
}
