import { once } from 'node:events';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { lastBytes } from '../../../process/clip.ts';
import { type ProcessTree, startTree, type TreeRequest } from '../../process-tree.ts';

export const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;
const KEPT_STDERR_BYTES = 2000;
/** How long a server gets to exit after its stdin is closed, before it is killed. */
const EXIT_GRACE_MS = 500;

/** Runs an MCP server as a child process. Unlike the MCP SDK's own transport, it leaves no process behind. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The last part of the server's stderr, for the log. */
  stderr = '';
  readonly #request: TreeRequest;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  #tree: ProcessTree | undefined;
  #exited: Promise<unknown> | undefined;

  constructor(request: Omit<TreeRequest, 'pipes'>) {
    this.#request = { ...request, pipes: 3 };
  }

  async start(): Promise<void> {
    this.#tree = await startTree(this.#request);
    const { child } = this.#tree;
    this.#exited = once(child, 'exit');
    child.once('close', () => this.onclose?.());
    child.stdout.on('data', (chunk: Buffer) => this.#read(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = lastBytes(this.stderr + text, KEPT_STDERR_BYTES);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#tree?.child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#tree?.child.stdin.end();
    const timer = setTimeout(() => this.#tree?.kill(), EXIT_GRACE_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  #read(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.#tree?.kill();
      return;
    }
    for (let isDrained = false; !isDrained; ) {
      try {
        const message = this.#buffer.readMessage();
        if (message) this.onmessage?.(message);
        isDrained = message === null;
      } catch {
        // Skip a line that is not JSON-RPC, because many servers print a banner to stdout.
      }
    }
  }
}
