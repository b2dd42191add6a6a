import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { privateSettings } from '../../cli/demo/private-stack.ts';
import { down } from '../../stack/down.ts';
import { lockFolder } from '../../stack/home.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { lockHolder } from '../../stack/process/lock.js';
import { CLI_ENTRY } from '../../stack/services.ts';
import { FORCE_SIGNAL } from '../../stack/signals.ts';
import { scratchFolder } from './run.ts';

const COMMAND_TIMEOUT_MS = 120_000;

export interface SandboxOptions {
  /** The text of agora.yaml. */
  agents?: string;
  /** Files for the working folder, by relative path. One that starts with `#!` is executable. */
  files?: Record<string, string>;
  /** Added to the scrubbed environment. */
  env?: NodeJS.ProcessEnv;
  /** An AGORA_HOME to use, and to leave in place. */
  home?: string;
  /** The built `agora` command of another release, to run in place of this one's. */
  cliEntry?: string;
}

interface CommandResult {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** An `agora up` in the background. */
interface UpProcess {
  process: ChildProcess;
  /** Resolves once the stack is ready. If the process exits first, rejects with all that it printed. */
  ready(): Promise<void>;
  /** Its exit code, or null if a signal ended it. */
  exited: Promise<number | null>;
  output(): string;
}

/** Somewhere to run the built `agora` command that shares only AGORA_TOOLS with the developer's machine. */
export interface Sandbox {
  url: string;
  /** The working folder. */
  dir: string;
  /** AGORA_HOME. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** Runs a command to its end. A non-zero exit is a result, not an error. */
  agora(...args: string[]): Promise<CommandResult>;
  up(...args: string[]): UpProcess;
  /** Ends every process and removes every folder. */
  dispose(): Promise<void>;
}

export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { cliEntry = CLI_ENTRY } = options;
  const dir = scratchFolder('work');
  const userHome = scratchFolder('user');
  const home = options.home ?? scratchFolder('home');
  writeFiles(dir, {
    ...options.files,
    ...(options.agents !== undefined && { 'agora.yaml': options.agents }),
  });

  const env: NodeJS.ProcessEnv = {
    ...(await privateSettings(home)).env,
    HOME: userHome,
    // Nothing listens there, so `agora init` never finds the developer's own Ollama.
    OLLAMA_HOST: `${LOOPBACK}:${await pickPort()}`,
    ...options.env,
  };
  const ups: UpProcess[] = [];

  return {
    url: `http://${LOOPBACK}:${env.AGORA_PORT}`,
    dir,
    home,
    env,
    async agora(...args): Promise<CommandResult> {
      const { exitCode, stdout, stderr } = await execa(process.execPath, [cliEntry, ...args], {
        cwd: dir,
        env,
        extendEnv: false,
        stdin: 'ignore',
        timeout: COMMAND_TIMEOUT_MS,
        reject: false,
      });
      return { exitCode, stdout, stderr };
    },
    up(...args): UpProcess {
      const started = spawnUp(cliEntry, args, dir, env);
      ups.push(started);
      return started;
    },
    async dispose(): Promise<void> {
      for (const each of ups) each.process.kill(FORCE_SIGNAL);
      await Promise.all(ups.map(({ exited }) => exited));
      // A home that was lent to us may be in use by another stack.
      if (!options.home || !lockHolder(lockFolder(home))) await down(home, { force: true });
      const folders = options.home ? [dir, userHome] : [dir, userHome, home];
      await Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
    },
  };
}

function spawnUp(cliEntry: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): UpProcess {
  // Thanks to the IPC channel, the stack stops even if this test's process is killed.
  const child = spawn(process.execPath, [cliEntry, 'up', ...args], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const exited = new Promise<number | null>((resolve) => child.once('close', resolve));
  let output = '';
  const announced = new Promise<true>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (chunk: string) => {
        output += chunk;
        if (output.includes('Agora is ready')) resolve(true);
      });
    }
  });
  return {
    process: child,
    exited,
    output: () => output,
    async ready(): Promise<void> {
      const outcome = await Promise.race([announced, exited]);
      if (outcome !== true) throw new Error(`agora up exited with code ${outcome}:\n${output}`);
    },
  };
}

function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
