import type { Command } from 'commander';
import { CommandError } from '../../stack/errors.ts';
import { readSettings } from '../../stack/settings.ts';
import { readStatus, type Status } from '../../stack/status.ts';
import { jsonText } from '../terminal/text.ts';

export function registerStatus(program: Command): void {
  program
    .command('status')
    .description('show the addresses and processes of the running stack')
    .option('--json', 'print JSON')
    .action(({ json }: { json?: true }) => {
      const { home } = readSettings(process.env);
      const status = readStatus(home);
      const running = status.supervisor_pid !== null;
      if (json) console.log(jsonText(status));
      else if (running) console.log(describe(status));
      if (!running) throw new CommandError('unreachable', describeAbsence(status, home));
    });
}

function describe({ url, nats_url, mongodb_url, processes, down, store_losses }: Status): string {
  const addresses = Object.entries({ Dashboard: url, NATS: nats_url, MongoDB: mongodb_url });
  return [
    ...addresses.flatMap(([title, address]) => (address ? [row(title, address)] : [])),
    '',
    ...processes.map(({ name, pid }) => row(name, `running, pid ${pid}`)),
    ...down.map((name) => row(name, 'down, about to be restarted')),
    ...store_losses.map(({ message }) => `\nWarning: ${message}`),
  ].join('\n');
}

function describeAbsence({ processes }: Status, home: string): string {
  const remedy =
    processes.length > 0
      ? `A killed run left ${processes.map(({ name }) => name).join(', ')} behind; \`agora down\` or \`agora up\` clears that.`
      : 'Start it with `agora up`.';
  return `Agora is not running on ${home}. ${remedy}`;
}

function row(title: string, value: string): string {
  return `${title.padEnd(17)} ${value}`;
}
