/** `npm run bank`: generates an exam bank. With the default seed, it is the latest bank that Agora ships. */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { LATEST_BANK_VERSION } from '#contracts';
import { wholeNumber } from '#kit';
import { generateBank } from './generate.ts';

const { values } = parseArgs({
  options: {
    file: { type: 'string', default: `services/game-engine/exams/bank-v${LATEST_BANK_VERSION}.jsonl.gz` },
    seed: { type: 'string', default: '1' },
  },
});
const seed = wholeNumber(0, 2 ** 31 - 1).parse(values.seed);

console.log('Generating the bank, which takes about four minutes of processor time…');
const bank = generateBank(seed);
const lines = bank.map((position) => `${JSON.stringify(position)}\n`);
writeFileSync(values.file, gzipSync(lines.join(''), { level: 9 }));
console.log(`${values.file} holds ${bank.length} positions.`);
