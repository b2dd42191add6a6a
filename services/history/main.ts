import { runService } from '#kit';
import { history } from './app.ts';

await runService(history);
