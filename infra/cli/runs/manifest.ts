/** Reads a manifest that a user saved, and checks it against the stack. */
import { readFile } from 'node:fs/promises';
import { omitBy, pickBy } from 'es-toolkit';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import {
  type ApiClient,
  type Manifest,
  type ManifestAgent,
  type ManifestCheck,
  manifestSchema,
  type RunKind,
} from '#contracts';
import { decodeText } from '../../kit/net/text.ts';
import { messageOf, UsageError } from '../../stack/errors.ts';
import { inert } from '../terminal/text.ts';
import { typedPath } from '../terminal/typed-path.ts';
import { runCommandText } from './run.ts';

/** The request that runs the manifest again, with any `typed.agents` added. Throws if the stack's agents differ. */
export async function requestFromManifest(
  api: ApiClient,
  kind: RunKind,
  file: string,
  typed: { agents: readonly string[]; move_timeout_ms?: number },
): Promise<ManifestCheck['request']> {
  const manifest = await readManifest(file);
  if (manifest.kind !== kind) {
    const command = runCommandText(manifest.kind, `--manifest ${file}`);
    throw new UsageError(`The kind of ${file} is "${manifest.kind}", so run it with \`${command}\`.`);
  }
  manifest.request.move_timeout_ms = typed.move_timeout_ms ?? manifest.request.move_timeout_ms;
  const { differences, notes, request } = await api.checkManifest(manifest);
  if (differences.length > 0) throw new UsageError(refusalText(file, manifest, differences));
  for (const note of notes) console.error(inert(note));
  const recorded = manifest.agents.map(({ id }) => id);
  return { ...request, agents: [...recorded, ...typed.agents.filter((id) => !recorded.includes(id))] };
}

async function readManifest(file: string): Promise<Manifest> {
  let data: unknown;
  try {
    // JSON is YAML. This parser also takes the trailing comma that an edit may leave, and refuses a repeated key.
    data = parse(decodeText(await readFile(typedPath(file))));
  } catch (cause) {
    throw new UsageError(`Cannot read the manifest ${file}: ${messageOf(cause)}`, { cause });
  }
  const manifest = manifestSchema.safeParse(data);
  if (manifest.success) return manifest.data;
  throw new UsageError(`${file} is not a valid manifest:\n${z.prettifyError(manifest.error)}`);
}

function refusalText(file: string, manifest: Manifest, differences: ManifestCheck['differences']): string {
  const definitions = manifest.agents
    .filter(
      ({ id, kind, configuration }) =>
        configuration && kind !== 'builtin' && differences.some(({ agent }) => agent === id),
    )
    .map((agent) => [agent.id, definitionOf(agent, manifest.request.move_timeout_ms === undefined)]);
  const lines = [
    `Nothing was started, because this installation differs from ${file}:`,
    ...differences.map(({ message }) => `- ${inert(message)}`),
  ];
  if (definitions.length === 0) return lines.join('\n');
  const yaml = stringify({ agents: Object.fromEntries(definitions) }, { lineWidth: 0 });
  const advice =
    'These are the recorded settings, for agora.yaml. Add your own keys, and read any command before you let it run:';
  return [...lines, '', advice, '', yaml.trimEnd()].join('\n');
}

/** An agent's entry in agora.yaml. Its configuration has the same keys, except that `files` holds their hashes. */
function definitionOf({ configuration, timeout_ms, price }: ManifestAgent, hasOwnTimeout: boolean): object {
  const { files, prompt, ...settings } = configuration ?? {};
  const rates =
    price &&
    (price.input + price.output === 0
      ? { call: price.call }
      : pickBy(price, (usd, name) => name !== 'call' || usd !== 0));
  return omitBy(
    {
      ...settings,
      files: files && typeof files === 'object' ? Object.keys(files) : null,
      timeout_ms: hasOwnTimeout ? timeout_ms : null,
      price: rates,
      prompt,
    },
    (value) =>
      value === null || value === undefined || (typeof value === 'object' && Object.keys(value).length === 0),
  );
}
