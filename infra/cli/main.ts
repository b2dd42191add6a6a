#!/usr/bin/env node
import { codeOf } from '../stack/errors.ts';
import { run } from './program.ts';

// A reader such as `head` has had enough.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

await run(process.argv.slice(2));
