/** What a report says of the agents' configurations, which may hold a prompt, a command line or a private address. */
import { pickBy } from 'es-toolkit';
import type { Configuration, Manifest, ReportSummary } from '#contracts';

/** The only settings with a text value that are public. A setting that is added later is therefore private. */
const PUBLIC_TEXTS = ['provider', 'cli', 'reasoning_effort'];

/** A run's manifest and its agents' public settings. Without configurations, a manifest still runs by `config_id`. */
export function setupOf(manifest: Manifest, hasReplies: boolean): ReportSummary['setups'][number] {
  const { agents } = manifest;
  const settings = Object.fromEntries(
    agents.map(({ id, configuration }) => [id, publicSettingsOf(configuration)]),
  );
  if (hasReplies) return { manifest, settings };
  return {
    manifest: { ...manifest, agents: agents.map((agent) => ({ ...agent, configuration: null })) },
    settings,
  };
}

function publicSettingsOf(configuration: Configuration | null): Configuration {
  return pickBy(
    configuration ?? {},
    (value, name) => typeof value === 'number' || typeof value === 'boolean' || PUBLIC_TEXTS.includes(name),
  );
}
