/** One run of the SDK's process, from the opening message until the model, a tool or the `Meter` ends the turn. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import {
  type HookJSONOutput,
  type Options,
  type Query,
  query,
  type SDKUserMessage,
  type SpawnedProcess,
  type SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk/core';
import { lastBytes, withScratchFolder } from '../../process/index.ts';
import type { AgentTurn, Conversation, RunResult } from '../driver/driver.ts';
import { UNREADABLE } from '../driver/stop.ts';
import { spawnTree } from '../process-tree.ts';
import { endingOf } from './ending.ts';
import { type Entry, entrySchema, resultEntry, unansweredIn } from './entries.ts';
import { childEnvironment, NEVER_MS, transcriptPath } from './environment.ts';
import type { SdkSettings } from './index.ts';
import { Meter } from './meter.ts';
import { Mirror } from './mirror.ts';
import { startProxy } from './proxy.ts';
import { aliasesFor, SERVER_NAME, TOOL_PREFIX, toolCalled, toolServer } from './tool-server.ts';
import type { Upstream } from './upstream.ts';
import { Watchdog } from './watchdog.ts';

const MAX_STDERR_BYTES = 1000;
/**
 * The result for a tool call that an earlier turn left unanswered and that cannot be run again, such as a web search.
 */
const CUT_OFF = {
  text: 'This call was cut off. Make it again if you need it.',
  isError: true,
  endsTurn: false,
};

interface Setup {
  turn: AgentTurn;
  settings: SdkSettings;
  upstream: Upstream;
}

interface Parts {
  turn: AgentTurn;
  meter: Meter;
  mirror: Mirror;
  watchdog: Watchdog;
}

/** Answers the tool calls that the last turn left open, and then lets the model continue. */
export async function runSession(setup: Setup, conversation: Conversation): Promise<RunResult> {
  const { turn } = setup;
  const entries = entrySchema.array().safeParse(conversation.entries).data;
  if (!entries) return { stop: UNREADABLE, hasAdvanced: false };
  let isOver = false;
  for (const use of unansweredIn(entries)) {
    const tool = toolCalled(turn.tools, use.name);
    const outcome = (await (tool?.call(use.id, use.input) ?? turn.recordedOutcome(use.id))) ?? CUT_OFF;
    const result = resultEntry(use, outcome);
    await conversation.append([result]);
    entries.push(result);
    isOver ||= outcome.endsTurn;
  }
  return isOver
    ? { stop: { kind: 'finished' }, hasAdvanced: false }
    : runProcess(setup, conversation, entries);
}

function runProcess(setup: Setup, conversation: Conversation, entries: Entry[]): Promise<RunResult> {
  const { turn, settings, upstream } = setup;
  const { sessionId } = conversation;
  const isResumed = entries.length > 0;
  return withScratchFolder(async (home) => {
    if (isResumed) await writeTranscript(transcriptPath(home, sessionId), entries);
    const watchdog = new Watchdog(turn.signal);
    const meter = new Meter(turn, upstream, settings.price);
    const proxy = await startProxy(meter, watchdog);
    const mirror = new Mirror(conversation, watchdog, proxy.stopMessage);
    let stderr = '';
    let exited: Promise<unknown> | undefined;

    function spawn({ command, args, cwd, env }: SpawnOptions): SpawnedProcess {
      const { child } = spawnTree({
        command: [command, ...args],
        cwd,
        env,
        pipes: 3,
        signal: watchdog.signal,
      });
      // The SDK reports a failure to start. An error emitted before the SDK listens must not crash the runner.
      child.on('error', () => {});
      if (child.pid === undefined) return child;
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        stderr = lastBytes(stderr + text, MAX_STDERR_BYTES);
      });
      exited = new Promise((resolve) => child.once('exit', resolve));
      return child;
    }

    try {
      const options: Options = {
        ...modelOptions(setup),
        ...toolOptions({ turn, meter, mirror, watchdog }),
        ...(isResumed ? { resume: sessionId } : { sessionId }),
        sessionStore: mirror,
        sessionStoreFlush: 'eager',
        cwd: home,
        env: childEnvironment(home, proxy, upstream),
        spawnClaudeCodeProcess: spawn,
      };
      const run: Query = query({ prompt: openingMessage(() => run, meter, watchdog), options });
      const stop = await endingOf(run, { meter, stderr: () => stderr, isResumed });
      await mirror.settled();
      watchdog.throwIfFailed();
      return { stop, hasAdvanced: meter.counts.answered > 0 };
    } finally {
      watchdog.release();
      await Promise.all([exited, proxy.close()]);
    }
  });
}

/** Yields the turn's first message. The step begins only once the SDK is ready, so start-up holds no permit. */
async function* openingMessage(
  run: () => Query,
  meter: Meter,
  watchdog: Watchdog,
): AsyncIterable<SDKUserMessage> {
  // Wait a tick: `query` may start this generator before it returns, when `run()` has no value yet.
  await Promise.resolve();
  const isReady = await run()
    .initializationResult()
    .catch(() => null);
  if (!isReady || watchdog.signal.aborted) return;
  const text = await watchdog.guard(meter.beginStep('context'));
  if (text === null) watchdog.release();
  else
    yield {
      type: 'user',
      message: { role: 'user', content: [{ type: 'text', text }] },
      parent_tool_use_id: null,
    };
}

async function writeTranscript(path: string, entries: Entry[]): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

function modelOptions({ turn, settings }: Setup): Options {
  const builtIn = settings.webSearch ? ['WebSearch'] : [];
  return {
    model: settings.model,
    systemPrompt: { type: 'custom', prompt: turn.systemPrompt, snapshot: false },
    // Without a title, the SDK makes a paid model call to generate one.
    title: SERVER_NAME,
    tools: builtIn,
    allowedTools: [`${TOOL_PREFIX}*`, ...builtIn],
    permissionMode: 'dontAsk',
    settingSources: [],
    strictMcpConfig: true,
    verbatimPrompts: true,
  };
}

function toolOptions({ turn, meter, mirror, watchdog }: Parts): Options {
  const instance = toolServer(turn.tools, async (tool, callId, input) => {
    const outcome = await watchdog.guard(mirror.holds(callId).then(() => tool.call(callId, input)));
    if (outcome.endsTurn) meter.stop = { kind: 'finished' };
    return outcome;
  });

  async function afterTools(): Promise<HookJSONOutput> {
    if (meter.stop) return {};
    const [additionalContext] = await Promise.all([meter.beginStep('mail'), turn.heartbeat()]);
    return additionalContext
      ? { hookSpecificOutput: { hookEventName: 'PostToolBatch', additionalContext } }
      : {};
  }

  return {
    mcpServers: { [SERVER_NAME]: { type: 'sdk', name: SERVER_NAME, instance } },
    toolAliases: aliasesFor(turn.tools),
    // The hook runs once after all the tool calls of a reply, failed ones included, just before the next model call.
    hooks: {
      PostToolBatch: [{ hooks: [() => watchdog.guard(afterTools())], timeout: Math.floor(NEVER_MS / 1000) }],
    },
  };
}
