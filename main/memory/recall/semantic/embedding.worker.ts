import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../../shared/errors.ts';
import { readModelFolder } from './model-folder.ts';
import type { WorkerReply, WorkerRequest, WorkerSetup } from './model-worker.ts';
import { type Embed, loadModel } from './onnx-model.ts';

const { folder, wasmFile } = workerData as WorkerSetup;
let embed: Embed | undefined;

parentPort?.on('message', async ({ text, purpose }: WorkerRequest) => {
  let reply: WorkerReply;
  try {
    embed ??= await loadModel(readModelFolder(folder), wasmFile);
    reply = { vector: await embed(text, purpose) };
  } catch (error) {
    reply = { error: messageOf(error) };
  }
  parentPort?.postMessage(reply);
});
