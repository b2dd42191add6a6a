/** Compares a manifest with an installation, before the run that it describes is started there. */
import { isEqual, union } from 'es-toolkit';
import {
  type Announcement,
  BANK_VERSIONS,
  type KnownAgent,
  type Manifest,
  type ManifestAgent,
  type ManifestCheck,
  type Price,
  readerVersionOf,
  rosterOf,
} from '#contracts';

const OPENINGS_VERSIONS = [1];
const MAX_QUOTED_CHARS = 80;
/** Matches a recorded value that may be written differently for one config_id: abridged, redacted or a variable. */
const STAND_IN = /\(abridged; hash|\[secret\]|\$\{/;

export function checkManifest(
  manifest: Manifest,
  announcements: readonly Announcement[],
  agoraVersion: string,
): ManifestCheck {
  const { agents, seed, versions } = manifest;
  const roster = rosterOf(announcements);
  const pairs = agents.map((wanted) => ({ wanted, here: roster.find(({ id }) => id === wanted.id) }));
  // If all agents had the same time, the request can give it to them again, whatever their own timeouts are here.
  const [timeout, ...otherTimeouts] = new Set(agents.flatMap(({ timeout_ms }) => timeout_ms ?? []));
  const needsTimeout =
    otherTimeouts.length === 0 && pairs.some(({ wanted, here }) => timeoutDiffers(wanted, here));
  const move_timeout_ms = manifest.request.move_timeout_ms ?? (needsTimeout ? timeout : undefined);
  return {
    differences: [
      ...unknownVersion('bank', versions.bank, BANK_VERSIONS),
      ...unknownVersion('openings', versions.openings, OPENINGS_VERSIONS),
      ...pairs.flatMap(({ wanted, here }) =>
        differencesOf(wanted, here, roster, move_timeout_ms).map((message) => ({
          agent: wanted.id,
          message,
        })),
      ),
    ],
    notes: [
      ...changeNote("Agora's version", versions.agora, agoraVersion),
      ...changeNote("The reply reader's version", versions.reply_reader, readerVersionOf(announcements)),
      ...pairs.flatMap(({ wanted, here }) =>
        changeNote(`The price of "${wanted.id}"`, priceText(wanted.price), priceText(here?.price)),
      ),
    ],
    request: {
      ...manifest.request,
      agents: agents.map(({ id }) => id),
      seed,
      move_timeout_ms,
      bank: manifest.kind === 'tournament' ? undefined : (versions.bank ?? undefined),
    },
  };
}

function differencesOf(
  wanted: ManifestAgent,
  here: KnownAgent | undefined,
  roster: readonly KnownAgent[],
  moveTimeoutMs: number | undefined,
): string[] {
  const { id, config_id, timeout_ms } = wanted;
  if (!here) {
    const twin = roster.find((agent) => agent.config_id === config_id);
    const hint = twin ? ` "${twin.id}" has its configuration, so you can write that id in the manifest.` : '';
    return [`"${id}" is missing.${hint}`];
  }
  const settings = settingDifferences(wanted, here);
  const hasOtherId = config_id !== null && config_id !== here.config_id;
  const ids = hasOtherId ? ` (config_id ${here.config_id} here, ${config_id} in the manifest)` : '';
  const cause =
    settings.join('; ') ||
    (wanted.configuration
      ? 'the recorded settings are equal, so the cause is a value that is kept secret, or the version of Agora or of a CLI'
      : 'the manifest does not record its settings');
  return [
    (hasOtherId || settings.length > 0) && `"${id}" has another configuration${ids}: ${cause}.`,
    moveTimeoutMs === undefined &&
      timeoutDiffers(wanted, here) &&
      `"${id}" has a timeout_ms of ${here.timeout_ms} here, and ${timeout_ms} in the manifest.`,
    !here.available && `"${id}" cannot play. ${here.problem}`,
  ].filter((difference) => difference !== false);
}

function timeoutDiffers({ timeout_ms }: ManifestAgent, here: KnownAgent | undefined): boolean {
  return here !== undefined && timeout_ms !== null && timeout_ms !== here.timeout_ms;
}

/** Settings are compared even if the config_ids are equal, so that an edit of the manifest is never ignored. */
function settingDifferences({ configuration, config_id }: ManifestAgent, here: KnownAgent): string[] {
  if (!configuration) return [];
  const [recorded, current] = [flatten(configuration), flatten(here.configuration)];
  const differing = union([...recorded.keys()], [...current.keys()])
    .filter((name) => !isEqual(recorded.get(name), current.get(name)))
    .map((name) => ({ name, theirs: valueText(recorded.get(name)), ours: valueText(current.get(name)) }));
  if (config_id === here.config_id && differing.some(({ theirs, ours }) => STAND_IN.test(theirs + ours)))
    return [];
  return differing.map(({ name, theirs, ours }) =>
    Math.max(theirs.length, ours.length) > MAX_QUOTED_CHARS
      ? `${name} differs`
      : `${name} is ${ours} here and ${theirs} in the manifest`,
  );
}

function valueText(value: unknown): string {
  return value === undefined ? 'unset' : JSON.stringify(value);
}

/** A configuration's settings by name. Those in a mapping get names such as `env.DEPTH` and `files.bot.py`. */
function flatten(configuration: object, prefix = ''): Map<string, unknown> {
  return new Map(
    Object.entries(configuration).flatMap(([name, value]): [string, unknown][] =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? [...flatten(value, `${prefix}${name}.`)]
        : [[prefix + name, value]],
    ),
  );
}

function unknownVersion(
  name: string,
  version: number | null,
  known: readonly number[],
): ManifestCheck['differences'] {
  if (version === null || known.includes(version)) return [];
  const message = `The manifest needs version ${version} of the ${name}, and this installation has only ${known.join(' and ')}.`;
  return [{ agent: null, message }];
}

function changeNote(
  subject: string,
  recorded: string | number | null,
  current: string | number | null,
): string[] {
  const isChanged = recorded !== null && current !== null && recorded !== current;
  return isChanged ? [`${subject} is ${current} here, and was ${recorded}.`] : [];
}

function priceText(price: Price | null | undefined): string | null {
  if (!price) return null;
  const rates = Object.entries(price).filter(([, usd]) => usd > 0);
  return `{ ${rates.map(([name, usd]) => `${name}: ${usd}`).join(', ') || 'call: 0'} }`;
}
