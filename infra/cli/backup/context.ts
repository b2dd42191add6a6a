import type { BackupContext } from '../../stack/backup/servers.ts';
import { readSettings } from '../../stack/settings.ts';
import { openTerminal } from '../terminal/stack-terminal.ts';
import { stopRequest } from '../terminal/stop-request.ts';

const TITLES = { nats: 'NATS', postgres: 'PostgreSQL', mongodb: 'MongoDB' };

/** The settings, terminal and stop signal of a backup or restore. Progress goes to stderr, and the result to stdout. */
export function backupContext(): BackupContext {
  const terminal = { ...openTerminal({ verbose: false }), say: console.error };
  return { settings: readSettings(process.env), terminal, signal: stopRequest() };
}

export function titlesOf(stores: readonly (keyof typeof TITLES)[]): string {
  return new Intl.ListFormat('en-GB').format(stores.map((store) => TITLES[store]));
}
