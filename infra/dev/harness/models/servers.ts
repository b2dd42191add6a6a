/** Real llama.cpp and Ollama, serving a tiny model. For `*.models.test.ts`: `npm run test:models` installs them. */
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serverEnv } from '../../../stack/environment.ts';
import { installedBinFolder } from '../../../stack/install/install.ts';
import { LOOPBACK, pickPort } from '../../../stack/ports.ts';
import { PROBE_TIMEOUT_MS, SERVER_EXIT_MS } from '../../../stack/servers/server.ts';
import { readSettings } from '../../../stack/settings.ts';
import { startProgram } from '../local-server.ts';
import { scratchFolder } from '../run.ts';
import { LLAMA_CPP, OLLAMA } from './packages.js';
import { type TinyModelOptions, tinyModel } from './tiny-model.ts';

const MODEL = 'tiny';
const READY_WITHIN_MS = 60_000;

export interface ModelServer {
  /** The server's origin, without `/v1`. */
  url: string;
  /** The settings of an agent that plays through its OpenAI-compatible API. */
  agent: { kind: 'api'; provider: 'openai-compatible'; base_url: string; model: string };
  /** Everything that the server has logged. */
  output(): string;
  stop(): Promise<void>;
}

export interface LlamaCppOptions extends TinyModelOptions {
  /** `--ctx-size`. By default, the model's trained length. */
  contextTokens?: number;
  /** More flags, which override ours. */
  args?: string[];
}

export interface OllamaOptions extends TinyModelOptions {
  /** More variables for the server, such as OLLAMA_CONTEXT_LENGTH. */
  env?: NodeJS.ProcessEnv;
  /** A Modelfile's parameters, such as `num_ctx`. */
  parameters?: Record<string, unknown>;
}

export async function startLlamaCpp(options: LlamaCppOptions = {}): Promise<ModelServer> {
  const { contextTokens = 0, args = [] } = options;
  const file = join(scratchFolder('model'), `${MODEL}.gguf`);
  await writeFile(file, tinyModel(options).gguf);
  const port = await pickPort();
  return startModelServer(LLAMA_CPP, {
    port,
    healthPath: '/health',
    args: [
      ...['--model', file, '--alias', MODEL, '--host', LOOPBACK, '--port', String(port), '--offline'],
      ...['--ctx-size', String(contextTokens), '--parallel', '1', '--threads', '1', '--jinja'],
      ...args,
    ],
  });
}

/** Starts Ollama with the tiny model created but not loaded: Ollama loads it at the first call. */
export async function startOllama(options: OllamaOptions = {}): Promise<ModelServer> {
  const port = await pickPort();
  const server = await startModelServer(OLLAMA, {
    port,
    healthPath: '/api/version',
    args: ['serve'],
    env: {
      // On one thread, flash attention takes five times as long over a Director's prompt.
      OLLAMA_FLASH_ATTENTION: '0',
      ...options.env,
      OLLAMA_HOST: `${LOOPBACK}:${port}`,
      OLLAMA_NO_CLOUD: '1',
    },
  });
  await createInOllama(server.url, MODEL, options);
  return server;
}

export async function createInOllama(url: string, model: string, options: OllamaOptions): Promise<void> {
  const { gguf, ollamaTemplate } = tinyModel(options);
  const digest = `sha256:${createHash('sha256').update(gguf).digest('hex')}`;
  const recipe = {
    model,
    files: { [`${model}.gguf`]: digest },
    template: ollamaTemplate,
    parameters: { num_thread: 1, ...options.parameters },
    stream: false,
  };
  await request(`${url}/api/blobs/${digest}`, { method: 'POST', body: gguf });
  await request(`${url}/api/create`, { method: 'POST', body: JSON.stringify(recipe) });
}

interface Launch {
  port: number;
  healthPath: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

async function startModelServer(
  installed: typeof LLAMA_CPP,
  { port, healthPath, args, env }: Launch,
): Promise<ModelServer> {
  const home = scratchFolder(installed.executable);
  const url = `http://${LOOPBACK}:${port}`;
  const lines: string[] = [];
  const child = await startProgram(
    {
      name: installed.executable,
      label: installed.title,
      command: join(installedBinFolder(readSettings(process.env).tools, installed), installed.executable),
      args,
      cwd: home,
      // The maths libraries would otherwise take every core, whatever the server's own setting.
      env: { ...serverEnv(process.env), HOME: home, OMP_NUM_THREADS: '1', ...env },
      stop: { stage: 'server', signal: 'SIGTERM', graceMs: SERVER_EXIT_MS },
      probe: () => request(url + healthPath, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }),
      readyWithinMs: READY_WITHIN_MS,
      // Every line counts as a warning, so that the error for a failed start quotes the last ones.
      parseLine: (text) => ({ level: 'warn', text }),
    },
    home,
    (line) => lines.push(line),
  );
  return {
    url,
    agent: { kind: 'api', provider: 'openai-compatible', base_url: `${url}/v1`, model: MODEL },
    output: () => lines.join('\n'),
    stop: child.stop,
  };
}

async function request(url: string, init: RequestInit): Promise<void> {
  const response = await fetch(url, init);
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body}`);
}
