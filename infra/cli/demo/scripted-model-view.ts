/** What a script sees of a request, whichever API it came through. */

import { parseJson } from '#contracts';
import type { HttpRequest } from './scripted-model-server.ts';

/** The prefix that the Claude Agent SDK adds to the names of the squad's tools. */
const SDK_TOOL_PREFIX = 'mcp__squad__';

/**
 * A tool's input or result. It is untyped, since a script knows its tools, and a wrong guess fails only that script.
 */
// biome-ignore lint/suspicious/noExplicitAny: see above
type Json = any;

export type Step =
  | { kind: 'user'; text: string }
  | { kind: 'assistant'; text: string }
  | { kind: 'call'; id: string; name: string; input: Json }
  | { kind: 'result'; id: string; text: string; isError: boolean };

interface ToolResult {
  id: string;
  name: string;
  input: Json;
  text: string;
  /** `text` parsed as JSON, or undefined if it is not JSON. */
  json: Json;
  /** Whether the tool call failed. Only Anthropic's API has this flag, so it is always false in OpenAI's. */
  isError: boolean;
}

export interface ModelRequest {
  model: string;
  system: string;
  steps: Step[];
  /** The names of the tools that the request offers, with any prefix. */
  offeredTools: string[];
  isStreamed: boolean;
}

export interface View extends ModelRequest, HttpRequest {
  bodyBytes: number;
  /** The names of the tools offered, without the Agent SDK's prefix. */
  tools: string[];
  /** `director`, `researcher` and so on, from the system prompt; null for any other prompt. */
  role: string | null;
  /** The text of all user messages, without the system prompt and tool results. */
  userText: string;
  /** The part of `userText` that came since the model last spoke. */
  newText: string;
  /** Every answered tool call, oldest first. */
  results: ToolResult[];
  /** The tasks that `userText` lists, each as it was last listed. */
  tasks: { taskId: string; version: number; status: string; title: string }[];
  /** The mail that `userText` announces, oldest first, and then any that came as the answer of waitForMail. */
  mail: { from: string; subject: string; messageId: string }[];
  /** Announced mail that readMessage has not been called for. */
  unreadMail: View['mail'];
  hasCalled(name: string): boolean;
  resultsOf(name: string): ToolResult[];
  /** The latest result of this tool, or of any. */
  lastResult(name?: string): ToolResult | undefined;
}

const ROLE = /You are (?:the (Director)|an? (\w+) Specialist)/;
const TASK = /Task ([0-9a-f-]{36}) \(version (\d+), (\w+)\): "(.*)"/g;
const MAIL = /\[MAIL\] From: (.+?) \| Subject: (.+?) \| ID: ([0-9a-f-]{36})/g;

export function viewOf(request: ModelRequest, http: HttpRequest): View {
  const { steps } = request;
  const results = resultsIn(steps);
  const resultsOf = (name: string): ToolResult[] => results.filter((result) => result.name === name);
  const userText = userTextIn(steps);
  const spokeAt = steps.findLastIndex(({ kind }) => kind === 'assistant' || kind === 'call');
  const [, director, specialist] = ROLE.exec(request.system) ?? [];
  const mail = mailIn(userText, resultsOf('waitForMail'));
  const read = new Set(resultsOf('readMessage').map(({ input }) => input.messageId));
  return {
    ...request,
    ...http,
    bodyBytes: Buffer.byteLength(http.body),
    tools: request.offeredTools.map(bareName),
    role: (director ?? specialist)?.toLowerCase() ?? null,
    userText,
    newText: userTextIn(steps.slice(spokeAt + 1)),
    results,
    tasks: tasksIn(userText),
    mail,
    unreadMail: mail.filter(({ messageId }) => !read.has(messageId)),
    hasCalled: (name) => steps.some((step) => step.kind === 'call' && step.name === name),
    resultsOf,
    lastResult: (name) => (name === undefined ? results : resultsOf(name)).at(-1),
  };
}

export function bareName(name: string): string {
  return name.startsWith(SDK_TOOL_PREFIX) ? name.slice(SDK_TOOL_PREFIX.length) : name;
}

function userTextIn(steps: Step[]): string {
  return steps.flatMap((step) => (step.kind === 'user' ? [step.text] : [])).join('\n');
}

function resultsIn(steps: Step[]): ToolResult[] {
  const calls = new Map(steps.flatMap((step) => (step.kind === 'call' ? [[step.id, step]] : [])));
  return steps.flatMap((step) => {
    if (step.kind !== 'result') return [];
    const { id, text, isError } = step;
    const { name = '', input } = calls.get(id) ?? {};
    return [{ id, name, input, text, json: parseJson<Json>(text), isError }];
  });
}

function tasksIn(text: string): View['tasks'] {
  const listed = [...text.matchAll(TASK)].map(([, taskId = '', version, status = '', title = '']) => ({
    taskId,
    version: Number(version),
    status,
    title,
  }));
  return [...new Map(listed.map((task) => [task.taskId, task])).values()];
}

function mailIn(text: string, waits: ToolResult[]): View['mail'] {
  const listed = [...text.matchAll(MAIL)].map(([, from = '', subject = '', messageId = '']) => ({
    from,
    subject,
    messageId,
  }));
  const answered = waits
    .flatMap(({ json }) => json?.notifications ?? [])
    .map(({ from, type, id }) => ({ from, subject: type, messageId: id }));
  return [...new Map([...listed, ...answered].map((mail) => [mail.messageId, mail])).values()];
}
