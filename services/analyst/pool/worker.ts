import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { Book } from '../book/book.ts';
import { Oracle } from '../judge/oracle.ts';
import { SearchStopped, Solver } from '../solver/solver.ts';
import { TASKS, type TaskReply, type TaskRequest, type ThreadSetup } from './tasks.ts';

// On Linux this lowers the priority of this thread only, so the service's main thread stays responsive.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const { tableBits, stopFlag } = workerData as ThreadSetup;
const oracle = new Oracle(new Solver(tableBits, () => Atomics.load(stopFlag, 0) === 1), Book.read());

function execute({ name, input }: TaskRequest): TaskReply {
  try {
    return { output: TASKS[name](oracle, input as never) };
  } catch (error) {
    if (error instanceof SearchStopped) return { stopped: true };
    throw error;
  }
}

parentPort?.on('message', (request: TaskRequest) => parentPort?.postMessage(execute(request)));
