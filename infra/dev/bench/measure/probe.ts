/** Loaded into each Node process of a stack by `--import`. It reports memory and CPU time to probes.ts. */
import { createServer } from 'node:http';
import { join } from 'node:path';
import { writeHeapSnapshot } from 'node:v8';
import { isMainThread } from 'node:worker_threads';
import type { Reading } from './probes.ts';

const folder = new URL(import.meta.url).searchParams.get('folder');

function read(): Reading {
  const { rss, heapUsed, external } = process.memoryUsage();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  return {
    rssMb: rss / 1e6,
    peakRssMb: (maxRSS * 1024) / 1e6,
    heapMb: (heapUsed + external) / 1e6,
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
  };
}

if (folder && isMainThread) {
  createServer(({ url }, response) => {
    const query = new URLSearchParams(url?.slice(1));
    // Collect twice, since a buffer is freed one collection later than the object that held it.
    if (query.has('collect')) for (const _ of [1, 2]) globalThis.gc?.();
    const snapshot = query.get('snapshot');
    if (snapshot) writeHeapSnapshot(snapshot);
    response.end(JSON.stringify(read()));
  })
    .listen(join(folder, String(process.pid)))
    .unref();
}
