import type { Command } from 'commander';
import { printable } from '../../stack/logs/terminal.ts';
import { readSettings } from '../../stack/settings.ts';
import type { Finding } from '../doctor/diagnose.ts';
import { tryAgents } from '../doctor/trial.ts';
import { EXIT_FAILED } from '../failure.ts';
import { jsonText } from '../terminal/text.ts';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('say what is missing, and the remedy')
    .option(
      '--try [agents...]',
      'ask these agents for a move and these roles for a tool call, or all in agora.yaml; may cost money',
    )
    .option('--json', 'print JSON')
    .action(async ({ json, try: tried }: { json?: true; try?: true | string[] }) => {
      const settings = readSettings(process.env);
      // A runner looks for the agents file in its working folder.
      process.chdir(settings.workDir);
      const findings: Finding[] = [];
      if (tried) {
        for await (const finding of tryAgents(settings, tried === true ? [] : tried, console.error)) {
          findings.push(finding);
          // A model may think for minutes, so each result is shown as it comes.
          if (!json) console.log(tabulate([finding]));
        }
      } else {
        const { diagnose } = await import('../doctor/diagnose.ts');
        findings.push(...(await diagnose(settings)));
        if (!json) console.log(tabulate(findings));
      }
      if (json) console.log(jsonText(findings));
      if (findings.some(({ verdict }) => verdict === 'fail')) process.exitCode = EXIT_FAILED;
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
