/** The A2A requests for one move: send the message, poll the task, and cancel the task if it is left unfinished. */
import { GetTaskRequest, ListTasksRequest, type Message, SendMessageRequest, type Task } from '@a2a-js/sdk';
import type { Client } from '@a2a-js/sdk/client';
import { pause } from '#kit';
import { rpcCodeOf } from './fault.ts';
import { isPaused, isRunning, isTask } from './messages.ts';

const FIRST_POLL_MS = 100;
const MAX_POLL_MS = 2000;
const CANCEL_WITHIN_MS = 5000;
const MAX_LISTED_TASKS = 5;
const MAX_LISTED_HISTORY = 100;

const UNSUPPORTED_CONTENT = -32005;
/** The JSON-RPC codes with which an agent may reject our context id: invalid parameters, not found, and unsupported. */
const REFUSED_CONTEXT = [-32602, -32001, -32004];

export class Exchange {
  readonly #client: Client;
  #message: Message;
  #result: Message | Task | null = null;

  constructor(client: Client, message: Message) {
    this.#client = client;
    this.#message = message;
  }

  /** Whether the remote agent is known to have accepted the message. */
  get wasAccepted(): boolean {
    return this.#result !== null;
  }

  /** Returns the agent's reply message, or its task once the task has stopped running. */
  async run(signal: AbortSignal): Promise<Message | Task> {
    this.#result = await this.#send(signal);
    for (let waitMs = FIRST_POLL_MS; isTask(this.#result) && isRunning(this.#result); waitMs *= 1.5) {
      await pause(Math.min(waitMs, MAX_POLL_MS), signal);
      signal.throwIfAborted();
      const request = GetTaskRequest.fromJSON({ id: this.#result.id, historyLength: 0 });
      this.#result = await this.#client.getTask(request, { signal });
    }
    return this.#result;
  }

  /** Cancels this move's task if the task is still running or waiting for input. A failure to cancel is ignored. */
  async abandon(wasInterrupted: boolean): Promise<void> {
    const signal = AbortSignal.timeout(CANCEL_WITHIN_MS);
    const known = this.#result && isTask(this.#result) ? [this.#result] : [];
    const tasks = wasInterrupted && !this.#result ? await this.#findTasks(signal).catch(() => []) : known;
    await Promise.allSettled(
      tasks
        .filter((task) => isRunning(task) || isPaused(task))
        .map(({ id }) => this.#client.cancelTask({ id, tenant: '', metadata: undefined }, { signal })),
    );
  }

  /** Sends the message. If the agent rejects its data part or its context id, resends it without the rejected one. */
  async #send(signal: AbortSignal): Promise<Message | Task> {
    const message = this.#message;
    try {
      return await this.#client.sendMessage({ ...SendMessageRequest.fromJSON({}), message }, { signal });
    } catch (error) {
      const code = rpcCodeOf(error) ?? 0;
      const messageId = `${message.messageId}-again`;
      if (code === UNSUPPORTED_CONTENT && message.parts.length > 1)
        this.#message = { ...message, messageId, parts: message.parts.slice(0, 1) };
      else if (REFUSED_CONTEXT.includes(code) && message.contextId)
        this.#message = { ...message, messageId, contextId: '' };
      else throw error;
      return this.#send(signal);
    }
  }

  /** Finds the task of a send that was aborted before the task's id came back. Listing tasks needs A2A 1.0. */
  async #findTasks(signal: AbortSignal): Promise<Task[]> {
    const { contextId, messageId } = this.#message;
    if (!contextId) return [];
    const query = { contextId, pageSize: MAX_LISTED_TASKS, historyLength: MAX_LISTED_HISTORY };
    const { tasks } = await this.#client.listTasks(ListTasksRequest.fromJSON(query), { signal });
    // Match on our message id: another runner may already be asking for the same move in the same context.
    return tasks
      .slice(0, MAX_LISTED_TASKS)
      .filter(({ history }) => history.some((message) => message.messageId === messageId));
  }
}
