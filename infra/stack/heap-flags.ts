/**
 * How every service's heap is sized. The images' Dockerfile repeats these.
 *
 * Left alone, V8 lets a heap grow to four times what is live before it collects, and Node 24 gives the young
 * generation four times the room that Node 20 does. A busy service would hold several times what it needs.
 */
export const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=50'];
