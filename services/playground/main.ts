import { runService } from '#kit';
import { playground } from './app.ts';

await runService(playground);
