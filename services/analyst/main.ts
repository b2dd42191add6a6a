import { runService } from '#kit';
import { analyst } from './app.ts';

await runService(analyst);
