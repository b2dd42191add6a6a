import { runService } from '#kit';
import { gateway } from './app.ts';

await runService(gateway);
