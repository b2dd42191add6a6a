import { onTestFinished } from 'vitest';
import { pickPort } from '../../stack/ports.ts';
import { TcpProxy } from '../chaos/proxy.ts';

/** A second address for a server on loopback, whose connections the test can cut, delay and stall. */
export async function wireTo(serverUrl: string): Promise<{ url: string; proxy: TcpProxy }> {
  const url = new URL(serverUrl);
  const proxy = new TcpProxy(Number(url.port));
  url.port = String(await pickPort());
  await proxy.listen(Number(url.port));
  onTestFinished(() => proxy.close());
  return { url: url.href, proxy };
}
