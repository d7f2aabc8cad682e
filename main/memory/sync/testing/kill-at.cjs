// Preloaded into the command: kills it at its nth write to the disk, or just after it has started its nth program.
const fs = require('node:fs');
const childProcess = require('node:child_process');

let left = Number(process.env.KILL_AT);
for (const [module, name] of [
  [fs, 'renameSync'],
  [fs, 'rmSync'],
  [childProcess, 'spawn'],
]) {
  const original = module[name];
  module[name] = (...args) => {
    const result = original(...args);
    if (--left === 0) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}
