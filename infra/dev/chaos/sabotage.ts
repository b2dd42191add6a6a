/** Deliberate bugs, to show that the checks can fail. They are written into a copy of the build, never the product. */
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { ServiceName } from '#contracts';
import { packageRoot } from '#kit';
import { CLI_ENTRY } from '../../stack/services.ts';
import type { CheckName } from './checks/index.ts';
import { type Fault, LONG_MS, type ProcessFault, REPLICAS } from './schedule.ts';

const FAULTS_AT_MS = 500;

/** A text replacement in the built code. `find` must match exactly once. */
interface Patch {
  find: RegExp;
  put: string;
}

export interface Sabotage {
  /** The check that must notice. */
  caughtBy: CheckName;
  patches: Patch[];
  /** The faults that expose the bug. Most bugs show under the clients' normal work. */
  faults?: Fault[];
}

/** A patch that inserts `code` at the start of the named function. */
function atStartOf(name: string, code: string): Patch {
  return {
    find: new RegExp(`^\\s*(async )?(function )?${name}(\\$\\d+)?\\(.*\\) \\{$`, 'm'),
    put: `$& ${code}`,
  };
}

function toBoth(kind: ProcessFault['kind'], service: ServiceName, forMs: number): Fault[] {
  return REPLICAS.filter(({ name }) => name === service).map(({ label }) => ({
    kind,
    part: label,
    atMs: FAULTS_AT_MS,
    forMs,
  }));
}

/** For a sabotage that needs no fault, since every run must have one. */
export const HARMLESS_FAULTS = toBoth('freeze', 'analyst', 100);

export const SABOTAGES: Record<string, Sabotage> = {
  'forgotten-key': {
    caughtBy: 'acknowledged',
    patches: [atStartOf('createOnce', 'return create(crypto.randomUUID());')],
  },
  'blind-write': {
    caughtBy: 'edits',
    patches: [atStartOf('reconcile', "return { ok: true, value: { chunks, note: '' } };")],
  },
  'forgotten-intent': {
    caughtBy: 'tools',
    patches: [atStartOf('recordIntent', 'return false;')],
    faults: toBoth('kill', 'agent-runner', 1000),
  },
  'unchecked-append': {
    caughtBy: 'logs',
    patches: [{ find: /if \(typeof opts\.expect\.lastSubjectSequence === "number"\)/, put: 'if (false)' }],
  },
  'dropped-event': {
    caughtBy: 'copies',
    patches: [atStartOf('insertEvents', 'batch = batch.filter(({ event }) => event.data.index !== 3);')],
  },
  'skipped-frame': {
    caughtBy: 'viewers',
    patches: [{ find: /streamEventsOf\(logged\)/, put: '$&.slice(logged.data.index === 3 ? 1 : 0)' }],
  },
  'running-clock': {
    caughtBy: 'forfeits',
    patches: [{ find: /passedMs > STALL_MS/, put: 'false' }],
    faults: toBoth('freeze', 'agent-runner', LONG_MS[0]),
  },
  'unfenced-lease': {
    caughtBy: 'owners',
    patches: [
      atStartOf('holderOf', 'epoch = agentById(squad, agentId)?.epoch;'),
      {
        find: /(const caller = await db\.agents\.findOne\(\{\s*)\.\.\.lease/,
        put: '$1agentId: lease.agentId',
      },
    ],
  },
  'overwritten-result': {
    caughtBy: 'finality',
    patches: [
      {
        find: /if \(state\.status === "finished"\) return refuse\(409, `The match .*/,
        put: 'Object.assign(state, { status: "playing", moves: state.opening });',
      },
    ],
  },
  'ignored-budget': {
    caughtBy: 'budgets',
    patches: [atStartOf('spendingLimitReached', 'return null;'), atStartOf('capReached', 'return null;')],
  },
  'dropped-answer': {
    caughtBy: 'repeats',
    patches: [{ find: /const MAX_ANSWER_AGE_MS = .*/, put: 'const MAX_ANSWER_AGE_MS = -1;' }],
    faults: toBoth('kill', 'game-engine', 2000),
  },
  'swallowed-poison': {
    caughtBy: 'poison',
    patches: [{ find: /async keep\(\{ stream, .*\) \{/, put: '$& return;' }],
  },
  'never-graded': {
    caughtBy: 'ending',
    patches: [atStartOf('gradeResult', 'return;')],
  },
  'stray-process': {
    caughtBy: 'processes',
    patches: [atStartOf('killTrees', 'return;')],
  },
};

/** The file of the build under `root` that the patch changes. Throws unless the build has exactly one match. */
export function fileToPatch({ find }: Patch, root: string): string {
  const chunks = join(root, 'dist/chunks');
  const paths = readdirSync(chunks).flatMap((name) => {
    const matches = readFileSync(join(chunks, name), 'utf8').matchAll(new RegExp(find, `${find.flags}g`));
    return [...matches].map(() => join(chunks, name));
  });
  if (!paths[0] || paths.length > 1)
    throw new Error(`The sabotage no longer applies: ${find} matches the build ${paths.length} times.`);
  return paths[0];
}

/** Copies the build into `folder`, patches it, and gives its `agora` command. */
export function sabotagedBuild({ patches }: Sabotage, folder: string): string {
  mkdirSync(folder);
  for (const name of ['dist', 'package.json'])
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  for (const name of ['node_modules', 'services']) symlinkSync(join(packageRoot, name), join(folder, name));
  for (const patch of patches) {
    const path = fileToPatch(patch, folder);
    writeFileSync(path, readFileSync(path, 'utf8').replace(patch.find, patch.put));
  }
  return join(folder, relative(packageRoot, CLI_ENTRY));
}
