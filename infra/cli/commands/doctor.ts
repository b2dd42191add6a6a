import type { Command } from 'commander';
import { diagnose, type Finding } from '../../local/doctor.ts';
import { printable } from '../../local/logs/terminal.ts';
import { readSettings } from '../../local/settings.ts';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('say what is missing, and the remedy')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: true }) => {
      const settings = readSettings(process.env);
      // A runner looks for the agents file in its working folder.
      process.chdir(settings.workDir);
      const findings = await diagnose(settings);
      console.log(json ? JSON.stringify(findings, null, 2) : tabulate(findings));
      if (findings.some(({ verdict }) => verdict === 'fail')) process.exitCode = 1;
    });
}

function tabulate(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  const rows = findings.map(({ subject, verdict, detail }) => {
    const head = `${verdict.padEnd(4)}  ${subject.padEnd(width)}  `;
    return head + printable(detail).replaceAll('\n', `\n${' '.repeat(head.length)}`);
  });
  return rows.join('\n');
}
