#!/usr/bin/env node
import { codeOf } from '../stack/errors.ts';
import { run } from './program.ts';

// EPIPE only means that a reader such as `head` closed the pipe early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

await run(process.argv.slice(2));
