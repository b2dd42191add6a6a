/** Any program as a player: the prompt on stdin, the moves in AGORA_MOVES, the reply on stdout. */
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { MAX_REPLY_BYTES } from '#contracts';
import {
  type AllowList,
  BASIC_VARIABLES,
  type Environment,
  failureOf,
  findProgram,
  pickVariables,
  runProcess,
} from '../../process/index.ts';
import { TOO_LONG } from './faults.ts';
import type { Player, Question, Response } from './player.ts';

/** Variables that a bot inherits, so that it finds the same interpreter and libraries as in its author's shell. */
const TOOLCHAIN_VARIABLES: AllowList = [
  ...['VIRTUAL_ENV', 'CONDA_PREFIX', 'CONDA_DEFAULT_ENV', 'PYTHONPATH', 'PYTHONHOME', 'PYTHONUTF8'],
  ...['PYENV_ROOT', 'PYENV_VERSION', 'ASDF_DIR', 'ASDF_DATA_DIR', 'MISE_DATA_DIR', 'VOLTA_HOME', 'NODE_PATH'],
  ...['JAVA_HOME', 'CLASSPATH', 'DOTNET_ROOT', 'GEM_HOME', 'GEM_PATH', 'PERL5LIB'],
  ...['GOROOT', 'GOPATH', 'GOCACHE', 'CARGO_HOME', 'RUSTUP_HOME', 'CUDA_VISIBLE_DEVICES', 'OMP_NUM_THREADS'],
];

export interface CommandSettings {
  command: [string, ...string[]];
  cwd: string;
  /** The agent's own variables, on top of the few that it inherits from the runner. */
  env: Environment;
}

export function commandPlayer({ command, cwd, env: ownEnv }: CommandSettings): Player {
  const env = { ...pickVariables(process.env, [...BASIC_VARIABLES, ...TOOLCHAIN_VARIABLES]), ...ownEnv };
  const [program] = command;

  return {
    async ask({ prompt, moves, signal }: Question): Promise<Response> {
      const { ending, stdout, stderr } = await runProcess({
        command,
        cwd,
        env: { ...env, AGORA_MOVES: moves.join(',') },
        input: prompt,
        signal,
        maxStdoutBytes: MAX_REPLY_BYTES,
      });
      if (ending.kind === 'overflowed') return { reply: stdout, stderr, fault: TOO_LONG };
      const failure = failureOf(ending);
      if (failure === null) return { reply: stdout, stderr };
      return { reply: stdout, stderr, fault: { kind: 'agent_error', message: `The program ${failure}.` } };
    },

    // These messages appear on the public roster, so they give a file's name but never its path.
    async diagnose(): Promise<string | null> {
      const folder = await stat(cwd).catch(() => null);
      if (!folder?.isDirectory()) {
        return `Its folder "${basename(cwd)}" does not exist. Create it, or correct "cwd" in the agents file.`;
      }
      if (await findProgram(program, cwd, env.PATH)) return null;
      return program.includes('/')
        ? `"${basename(program)}" is missing or not executable. Run chmod +x on it, or correct "command" in the agents file.`
        : `"${program}" is not on the runner's PATH. Install it, or write "./${program}" for a file in the agent's folder.`;
    },
  };
}
