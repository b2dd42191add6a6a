const TESTS = '\\.test\\.tsx?$|/testing/|^infra/dev/harness/';

/** The boundaries in docs/internals/architecture.md, as rules. */
module.exports = {
  forbidden: [
    {
      name: 'services-stand-alone',
      comment: 'A service imports contracts and infra/kit, never another service.',
      from: { path: '^services/([^/]+)/' },
      to: { path: '^(services|infra|web)/', pathNot: '^services/$1/|^infra/kit/(index|postgres)\\.ts$' },
    },
    {
      name: 'contracts-import-only-pure-packages',
      from: { path: '^contracts/' },
      to: { pathNot: '^contracts/|node_modules/(zod|ignore|es-toolkit)/' },
    },
    {
      name: 'contracts-through-its-index',
      from: { pathNot: '^contracts/' },
      to: { path: '^contracts/', pathNot: `^contracts/index\\.ts$|${TESTS}` },
    },
    {
      name: 'web-imports-only-contracts',
      from: { path: '^web/' },
      to: { path: '^(services|infra)/' },
    },
    {
      name: 'kit-knows-no-service',
      from: { path: '^infra/kit/' },
      to: { path: '^(services|web|infra)/', pathNot: '^infra/kit/' },
    },
    {
      name: 'tools-reach-a-service-through-its-admin',
      from: { path: '^infra/' },
      to: { path: '^services/', pathNot: '^services/[^/]+/admin\\.ts$' },
    },
    // Imports run one way: dev, cli, stack, services, kit, contracts. The rules above cover the last three.
    {
      name: 'cli-imports-no-dev',
      from: { path: '^infra/cli/' },
      to: { path: '^infra/dev/' },
    },
    {
      name: 'stack-imports-no-cli-or-dev',
      from: { path: '^infra/stack/' },
      to: { path: '^infra/(cli|dev)/' },
    },
    {
      name: 'only-kit-imports-nats',
      comment: 'One baseline does too: with none of our code in it, tuning the kit cannot move it.',
      from: { pathNot: '^infra/kit/|^infra/dev/bench/matches/bare-appends\\.ts$' },
      to: { path: 'node_modules/nats/' },
    },
    {
      name: 'product-imports-no-test-code',
      from: {},
      to: { path: TESTS, pathNot: 'node_modules' },
    },
    { name: 'no-cycles', from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } } },
    { name: 'no-folder-cycles', scope: 'folder', from: {}, to: { circular: true } },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    // The parser is TypeScript 6, installed as `typescript`: the compiler, 7, has no such API.
    tsPreCompilationDeps: true,
    // A test may import from any folder, so its imports are not followed.
    doNotFollow: { path: `node_modules|${TESTS}` },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['agora-source', 'import', 'node', 'default'],
    },
  },
};
