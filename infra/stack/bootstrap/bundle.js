/**
 * Bundles the compiled `agora` command and the solver's worker, with their packages, into a few files. Node takes
 * twice as long to start a service from a thousand small modules. The code also works without bundling.
 */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { root } from './checkout.js';

const ENTRIES = ['infra/cli/main', 'services/analyst/pool/worker'];
const dist = join(root, 'dist');

/** These packages load files or optional packages at run time, so they stay out of the bundle. */
const LEFT_APART = /^(@anthropic-ai\/|@fastify\/swagger-ui|(mongodb|pg-native)($|\/))/;

rmSync(join(dist, 'chunks'), { recursive: true, force: true });
const { output } = await build({
  cwd: root,
  input: Object.fromEntries(ENTRIES.map((name) => [name, join(dist, `${name}.js`)])),
  platform: 'node',
  external: LEFT_APART,
  output: {
    dir: dist,
    chunkFileNames: 'chunks/[name]-[hash].js',
    keepNames: true,
    // Comments slow every start. The packages' licences are written to LICENCES.txt below.
    comments: false,
  },
});

const packages = new Set(
  output.flatMap(({ moduleIds = [] }) =>
    moduleIds.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []),
  ),
);
const notices = [...packages].filter(existsSync).map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file)))].join(
    '\n\n',
  );
});
writeFileSync(join(dist, 'chunks/LICENCES.txt'), notices.sort().join('\n\n'));
