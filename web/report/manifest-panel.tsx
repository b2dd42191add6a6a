import type { ReactNode } from 'react';
import { textUrl } from '../export/text-url.ts';
import { describePrice } from '../roster/price.ts';
import { Disclosure } from '../ui/controls.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatDuration, KIND_NAMES } from '../ui/format.ts';
import { Panel } from '../ui/page.tsx';
import { report } from './records.ts';

/** How a run was set up, with its manifest to save and run again. */
export function ManifestPanel({ id }: { id: string }): ReactNode {
  const setup = report.setups.find(({ manifest }) => manifest.id === id);
  if (!setup) return null;
  const { manifest, settings } = setup;
  const { seed, versions, agents } = manifest;
  const json = JSON.stringify(manifest, null, 2);
  const facts = {
    Run: id,
    Seed: seed,
    Agora: versions.agora,
    Bank: versions.bank,
    Openings: versions.openings,
    'Reply reader': versions.reply_reader,
  };
  const save = (
    <a download="manifest.json" href={textUrl(`${json}\n`, 'application/json')} className="link print:hidden">
      Save to run again
    </a>
  );
  return (
    <Panel title="Manifest" aside={save}>
      <div className="divide-y divide-line *:px-4 *:py-3">
        <Facts facts={facts} />
        {agents.map((agent) => (
          <Facts
            key={agent.id}
            className="grid grid-cols-2 gap-x-4 gap-y-2 break-inside-avoid sm:grid-cols-6"
            facts={{
              Agent: <span className="font-semibold normal-nums">{agent.id}</span>,
              Kind: [agent.kind && KIND_NAMES[agent.kind], agent.model].filter(Boolean).join(' · '),
              Configuration: agent.config_id,
              Timeout: agent.timeout_ms && formatDuration(agent.timeout_ms),
              Price: agent.price && describePrice(agent.price),
              Settings: Object.entries(settings[agent.id] ?? {})
                .map(([name, value]) => `${name}: ${value}`)
                .join(', '),
            }}
          />
        ))}
        <div className="print:hidden">
          <Disclosure label="As JSON">
            <pre className="rounded-lg bg-sunken px-3 py-2.5 text-xs whitespace-pre-wrap wrap-anywhere">
              {json}
            </pre>
          </Disclosure>
        </div>
      </div>
    </Panel>
  );
}
