/** One run of the SDK's process: from the opening message until the model, a tool or the meter ends it. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type HookJSONOutput, type Options, query } from '@anthropic-ai/claude-agent-sdk/core';
import { withScratchFolder } from '../../process/index.ts';
import type { AgentTurn, Conversation } from '../driver/driver.ts';
import type { Stop } from '../driver/stop.ts';
import { SdkChild } from './child.ts';
import { endingOf } from './ending.ts';
import type { Entry } from './entries.ts';
import { childEnvironment, NEVER_MS, transcriptPath } from './environment.ts';
import type { SdkSettings } from './index.ts';
import { Meter } from './meter.ts';
import { Mirror } from './mirror.ts';
import { startProxy } from './proxy.ts';
import { aliasesFor, SERVER_NAME, TOOL_PREFIX, toolServer } from './tool-server.ts';
import type { Upstream } from './upstream.ts';
import { Watchdog } from './watchdog.ts';

export interface Setup {
  turn: AgentTurn;
  settings: SdkSettings;
  upstream: Upstream;
}

export interface SessionEnd {
  stop: Stop;
  hasAdvanced: boolean;
}

interface Parts {
  turn: AgentTurn;
  meter: Meter;
  mirror: Mirror;
  watchdog: Watchdog;
}

/** `entries` are the conversation's, with every tool call answered. */
export function runSession(setup: Setup, conversation: Conversation, entries: Entry[]): Promise<SessionEnd> {
  const { turn, settings, upstream } = setup;
  const { sessionId } = conversation;
  const isResumed = entries.length > 0;
  return withScratchFolder(async (home) => {
    if (isResumed) await writeTranscript(transcriptPath(home, sessionId), entries);
    const prompt = await turn.openingMessage(conversation);
    const watchdog = new Watchdog(turn.signal);
    const meter = new Meter(turn, upstream, settings.price);
    const proxy = await startProxy(meter, watchdog);
    const mirror = new Mirror(conversation, watchdog, proxy.stopMessage);
    const child = new SdkChild(watchdog.signal);
    try {
      const options: Options = {
        ...modelOptions(setup),
        ...toolOptions({ turn, meter, mirror, watchdog }),
        ...(isResumed ? { resume: sessionId } : { sessionId }),
        sessionStore: mirror,
        sessionStoreFlush: 'eager',
        cwd: home,
        env: childEnvironment(home, proxy, upstream),
        spawnClaudeCodeProcess: (wanted) => child.spawn(wanted),
      };
      const stop = await endingOf(query({ prompt, options }), { meter, child, isResumed });
      await mirror.settled();
      watchdog.throwIfFailed();
      return { stop, hasAdvanced: meter.counts.answered > 0 };
    } finally {
      watchdog.release();
      await Promise.all([child.exited, proxy.close()]);
    }
  });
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
    // Without one, the SDK has a model think one up.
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
    await Promise.all([turn.heartbeat(), turn.checkpointIfDue()]);
    // First, so that mail is announced only to a call that is made, and as of its moment.
    if (!(await meter.reserve())) return {};
    const additionalContext = await turn.notices();
    return additionalContext
      ? { hookSpecificOutput: { hookEventName: 'PostToolBatch', additionalContext } }
      : {};
  }

  return {
    mcpServers: { [SERVER_NAME]: { type: 'sdk', name: SERVER_NAME, instance } },
    toolAliases: aliasesFor(turn.tools),
    // Once after all the calls of a reply, failed ones too, and just before the next model call.
    hooks: {
      PostToolBatch: [{ hooks: [() => watchdog.guard(afterTools())], timeout: Math.floor(NEVER_MS / 1000) }],
    },
  };
}
