/**
 * Node flags that keep each service's heap small. The Dockerfile repeats them. By default V8 lets a heap grow to four
 * times its live data before collecting, and Node 24's young generation is four times that of Node 20.
 */
export const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=50'];
