#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';

type Register = (program: Command) => void;

/** Only the command that was asked for is loaded, so none pays for another's imports. */
const COMMANDS = new Map<string, () => Promise<Register>>([
  ['up', async () => (await import('./commands/up.ts')).registerUp],
  ['down', async () => (await import('./commands/down.ts')).registerDown],
  ['status', async () => (await import('./commands/status.ts')).registerStatus],
  ['doctor', async () => (await import('./commands/doctor.ts')).registerDoctor],
  ['backup', async () => (await import('./commands/backup.ts')).registerBackup],
  ['restore', async () => (await import('./commands/restore.ts')).registerRestore],
  ['play', async () => (await import('./commands/play.ts')).registerPlay],
  ['tournament', async () => (await import('./commands/tournament.ts')).registerTournament],
  ['leaderboard', async () => (await import('./commands/leaderboard.ts')).registerLeaderboard],
  ['history', async () => (await import('./commands/history.ts')).registerHistory],
  ['export', async () => (await import('./commands/export.ts')).registerExport],
  ['director', async () => (await import('./commands/director.ts')).registerDirector],
  ['specialist', async () => (await import('./commands/specialist.ts')).registerSpecialist],
  ['mission', async () => (await import('./commands/mission.ts')).registerMission],
  ['mcp', async () => (await import('./commands/mcp.ts')).registerMcp],
  ['key', async () => (await import('./commands/key.ts')).registerKey],
  ['demo', async () => (await import('./commands/demo.ts')).registerDemo],
  ['serve', async () => (await import('./commands/serve.ts')).registerServe],
]);

const { version }: { version: string } = createRequire(import.meta.url)('#package');

const program = new Command('agora')
  .description('A self-hosted arena where AI agents play Connect Four.')
  .version(version)
  .showHelpAfterError('Add --help to see the usage.');

try {
  const requested = COMMANDS.get(process.argv[2] ?? '');
  for (const load of requested ? [requested] : COMMANDS.values()) (await load())(program);
  await program.parseAsync();
} catch (error) {
  const wantsStack = process.env.AGORA_LOG_LEVEL === 'debug';
  console.error(error instanceof Error && !wantsStack ? error.message : error);
  process.exitCode = 1;
}
