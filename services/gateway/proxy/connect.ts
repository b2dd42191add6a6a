import { once } from 'node:events';
import { Socket } from 'node:net';
import { accept, type Result, refuse, type ServiceName } from '#contracts';
import { type Bus, findBackend } from '#kit';

const CONNECT_WITHIN_MS = 2000;
/** The most times to look up a service's address for one request. A lookup may return a replica that has already refused. */
const MAX_LOOKUPS = 20;
const MAX_REPLICAS_TRIED = 3;

type Written = (error?: Error | null) => void;

/**
 * A socket that ignores write errors. A service that refuses a large body responds and closes while the body is still
 * being written, and a plain socket would be destroyed by the failed write before that response was read.
 */
class BackendSocket extends Socket {
  override _write(chunk: unknown, encoding: BufferEncoding, written: Written): void {
    super._write(chunk, encoding, () => written());
  }

  override _writev(chunks: { chunk: unknown; encoding: BufferEncoding }[], written: Written): void {
    super._writev?.(chunks, () => written());
  }
}

/** Connects to any replica of a service. If one refuses, nothing has been sent yet, so trying another is safe. */
export async function connectToBackend(bus: Bus, service: ServiceName): Promise<Result<Socket>> {
  const refused = new Set<string>();
  for (let lookup = 0; lookup < MAX_LOOKUPS && refused.size < MAX_REPLICAS_TRIED; lookup++) {
    const found = await findBackend(bus, service);
    if (!found.ok) return found;
    if (refused.has(found.value)) continue;
    const { hostname, port } = new URL(found.value);
    const socket = new BackendSocket().setNoDelay();
    try {
      socket.connect(Number(port), hostname.replace(/^\[|\]$/g, ''));
      await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_WITHIN_MS) });
      return accept(socket);
    } catch {
      socket.destroy();
      refused.add(found.value);
    }
  }
  return refuse(503, `The ${service} service takes no connections.`);
}
