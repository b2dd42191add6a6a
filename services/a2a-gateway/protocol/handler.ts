/** Implements the A2A operations for one call. The SDK's transports convert to and from versions 1.0 and 0.3. */
import type * as a2a from '@a2a-js/sdk';
import {
  AgentCard,
  Message,
  type StreamResponse,
  type Task,
  type TaskPushNotificationConfig as Webhook,
} from '@a2a-js/sdk';
import { TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import type { Call } from '../core.ts';
import { orThrow, toClientError } from '../errors.ts';
import type { Database, TaskRow } from '../store/tables.ts';
import { cancelTask } from '../tasks/cancel.ts';
import { findTask, isFinal } from '../tasks/events.ts';
import { awaitAnswer, followReceipt, followTask } from '../tasks/follow.ts';
import { listTasks } from '../tasks/list.ts';
import { type Receipt, receiveMessage } from '../tasks/receive.ts';
import { readSnapshot, toStreamItem, type View } from '../tasks/snapshot.ts';
import { checkWebhook, deleteWebhook, readWebhooks, saveWebhook } from '../tasks/webhooks.ts';
import { CAPABILITIES } from './cards.ts';

export class Handler implements A2ARequestHandler {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** The SDK's transports call this only to read the capabilities. routes/cards.ts serves the real card. */
  async getAgentCard(): Promise<AgentCard> {
    return AgentCard.fromJSON({ capabilities: CAPABILITIES });
  }

  async getAuthenticatedExtendedAgentCard(): Promise<AgentCard> {
    throw new UnsupportedOperationError('There is no extended card. The public one lists every skill.');
  }

  sendMessage(request: a2a.SendMessageRequest): Promise<Task> {
    return this.#answer(async (db) => {
      const { returnImmediately, historyLength } = request.configuration ?? {};
      const receipt = await this.#receive(request);
      const seq = returnImmediately ? undefined : await awaitAnswer(this.#call, receipt);
      return readSnapshot(db, receipt.task, { seq, historyLength });
    });
  }

  async *sendMessageStream(request: a2a.SendMessageRequest): AsyncGenerator<StreamResponse, void, undefined> {
    const receipt = await this.#receive(request);
    yield await this.#snapshotItem(receipt.task, { historyLength: request.configuration?.historyLength });
    for await (const update of followReceipt(this.#call, receipt)) yield toStreamItem(receipt.task, update);
  }

  async *resubscribe({ id }: a2a.SubscribeToTaskRequest): AsyncGenerator<StreamResponse, void, undefined> {
    const task = await this.#withTask(id, async (_db, found) => found);
    if (isFinal(task.state)) {
      throw new UnsupportedOperationError(
        `Task ${id} is ${task.state}, and has no more updates. Get it instead.`,
      );
    }
    yield await this.#snapshotItem(task, {});
    for await (const update of followTask(this.#call, task)) yield toStreamItem(task, update);
  }

  getTask({ id, historyLength }: a2a.GetTaskRequest): Promise<Task> {
    return this.#withTask(id, (db, task) => readSnapshot(db, task, { historyLength }));
  }

  listTasks(request: a2a.ListTasksRequest): Promise<a2a.ListTasksResponse> {
    return this.#answer(async (db) => orThrow(await listTasks(db, this.#call.caller.id, request)));
  }

  cancelTask({ id }: a2a.CancelTaskRequest): Promise<Task> {
    return this.#answer(async (db) => {
      const task = orThrow(await cancelTask(this.#call, id));
      if (isFinal(task.state) && task.state !== 'canceled') {
        throw new TaskNotCancelableError(`Task ${id} is ${task.state} already.`);
      }
      return readSnapshot(db, task);
    });
  }

  createTaskPushNotificationConfig(webhook: Webhook): Promise<Webhook> {
    const { core, caller } = this.#call;
    return this.#withTask(webhook.taskId, async () => {
      orThrow(await checkWebhook(this.#call, webhook));
      const saved = await core.store.transact(async (db) => {
        const task = orThrow(await findTask(db, caller.id, webhook.taskId, { isLocked: true }));
        return orThrow(await saveWebhook(db, this.#call, task, webhook));
      });
      core.outbox.wake();
      return saved;
    });
  }

  getTaskPushNotificationConfig({ taskId, id }: a2a.GetTaskPushNotificationConfigRequest): Promise<Webhook> {
    return this.#withTask(taskId, async (db, task) => {
      // A 0.3 client may omit the id, and then gets the task's first webhook.
      const webhook = (await readWebhooks(db, task)).find((each) => !id || each.id === id);
      if (!webhook) throw new TaskNotFoundError(`Task ${taskId} has no such webhook.`);
      return webhook;
    });
  }

  listTaskPushNotificationConfigs({
    taskId,
  }: a2a.ListTaskPushNotificationConfigsRequest): Promise<a2a.ListTaskPushNotificationConfigsResponse> {
    return this.#withTask(taskId, async (db, task) => ({
      configs: await readWebhooks(db, task),
      nextPageToken: '',
    }));
  }

  deleteTaskPushNotificationConfig({
    taskId,
    id,
  }: a2a.DeleteTaskPushNotificationConfigRequest): Promise<void> {
    return this.#withTask(taskId, (db, task) => deleteWebhook(db, task, id));
  }

  async #receive({
    message = Message.fromJSON({}),
    configuration,
  }: a2a.SendMessageRequest): Promise<Receipt> {
    return orThrow(
      await receiveMessage(this.#call, { message, webhook: configuration?.taskPushNotificationConfig }),
    );
  }

  async #snapshotItem(task: TaskRow, view: View): Promise<StreamResponse> {
    return { payload: { $case: 'task', value: await this.#answer((db) => readSnapshot(db, task, view)) } };
  }

  #withTask<Value>(id: string, work: (db: Database, task: TaskRow) => Promise<Value>): Promise<Value> {
    return this.#answer(async (db) => work(db, orThrow(await findTask(db, this.#call.caller.id, id))));
  }

  /** Runs `work` and sanitises its errors, because the SDK's transports send any exception's text to the caller. */
  async #answer<Value>(work: (db: Database) => Promise<Value>): Promise<Value> {
    try {
      return await work(await this.#call.core.store.open());
    } catch (error) {
      throw await toClientError(this.#call.core, error);
    }
  }
}
