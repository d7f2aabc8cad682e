import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { APPROVAL_MODES } from '../../shared/approval-modes.ts';
import { MEMORY_TYPES } from '../../shared/memory.ts';
import { AGENT_IDS } from '../../shared/other-agents.ts';
import { MISSING_ANSWERS, NEW_PROJECT } from '../../shared/sync.ts';
import type { Invocation } from './invocation.ts';

/** Each command's code is imported when it runs, so that `tacit list` pays for nothing else. */
export function createProgram(onExitCode: (code: number) => void): Command {
  const program = new Command('tacit')
    .description('A coding agent that you tell things once, and its memory.')
    .version(version)
    .option('--project <folder>', 'the project (default: the working directory)', notEmpty)
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Run it with --help to see the usage.')
    .exitOverride();

  function run<Args extends unknown[]>(
    load: () => Promise<(call: Invocation, ...args: Args) => Promise<number>>,
  ) {
    return async (...args: Args): Promise<void> => {
      const { project = '.', json = false } = program.opts();
      onExitCode(await (await load())({ folder: resolve(project), json }, ...args));
    };
  }

  withTurnOptions(program.command('ask'))
    .description('run one turn of the agent')
    .argument('[message...]', 'the message, or - for standard input')
    .action(run(async () => (await import('./commands/ask.ts')).ask));
  withTurnOptions(program.command('chat'))
    .description('talk with the agent, a line at a time')
    .action(run(async () => (await import('./commands/ask.ts')).chat));
  withGuardOptions(program.command('remember'))
    .description('save a fact')
    .argument('[text...]', 'the fact, or - for standard input')
    .addOption(new Option('--type <type>', 'its type (default: judged from the text)').choices(MEMORY_TYPES))
    .option('--tag <tag>', 'a tag; repeat it for more', addTag)
    .option('--personal', 'apply it in every project')
    .action(run(async () => (await import('./commands/remember.ts')).remember));
  program
    .command('forget')
    .description('erase a fact and its history')
    .argument('[phrase...]', 'words of the fact, or its id')
    .option('--all', 'erase every fact that holds all the words')
    .action(run(async () => (await import('./commands/forget.ts')).forget));
  program
    .command('list')
    .description('show every memory')
    .action(run(async () => (await import('./commands/list.ts')).list));
  program
    .command('recall')
    .description('find the memories that bear on a query')
    .argument('[query...]', 'the query, or - for standard input')
    .option('--limit <count>', 'how many at most', positiveInteger, 5)
    .option('--semantic', 'search by meaning too; downloads a model once')
    .action(run(async () => (await import('./commands/recall.ts')).recall));
  program
    .command('context')
    .description('print the memory text that a chat would send')
    .argument('[message...]', 'a message to recall for, or - for standard input')
    .option('--window <tokens>', "the model's context window", positiveInteger)
    .action(run(async () => (await import('./commands/context.ts')).context));
  program
    .command('path')
    .description('print the memory directory')
    .action(run(async () => (await import('./commands/path.ts')).path));
  program
    .command('learn')
    .description('show the learned rules, or decide on them')
    .usage('[options] [accept <n> | all | reject <n>]')
    .argument('[decision...]', 'accept or reject rules by number; all accepts every candidate')
    .action(run(async () => (await import('./commands/learn.ts')).learn));
  program
    .command('proposals')
    .description('show the changes to memory that wait for approval, or decide on them')
    .usage('[options] [accept <n> | all | reject <n>]')
    .argument('[decision...]', 'accept or reject proposals by number; all accepts every one')
    .action(run(async () => (await import('./commands/proposals.ts')).proposals));
  withGuardOptions(program.command('guards'))
    .description('show the guards, which stop commands and edits that break a memory; or change or try them')
    .usage('[options] [set <id> | on <id> | off <id> | remove <id> | try <example>]')
    .argument('[action...]', "an action with a memory's id, or try with a command line in quotes")
    .option('--file <path>', 'with try: the example is a line that an edit adds to this file', notEmpty)
    .action(run(async () => (await import('./commands/guards.ts')).guards));
  program
    .command('import')
    .description('bring in memories from another tool, a list or an export')
    .argument('<path>', 'a file or a folder', filePath)
    .option('--dry-run', 'show what would happen, and change nothing')
    .action(run(async () => (await import('./commands/transfer.ts')).importMemories));
  program
    .command('export')
    .description('write the memories to one file')
    .argument('<file>', 'JSON, or Markdown if the name ends in .md', filePath)
    .option('--personal', 'include the personal memories')
    .action(run(async () => (await import('./commands/transfer.ts')).exportMemories));
  program
    .command('relink')
    .description('give this project the memory that it had at another path')
    .argument('<old-folder>', 'where the project used to be', notEmpty)
    .action(run(async () => (await import('./commands/relink.ts')).relinkProject));
  const sync = program
    .command('sync')
    .description('keep this memory the same on your other machines, through a git remote of your own')
    .addOption(
      new Option(
        '--missing <answer>',
        'for memories that all went here: bring them back, or take them from every machine',
      ).choices(MISSING_ANSWERS),
    )
    .option('--keep-both <id>', 'settle the conflict that this memory is in, with both texts kept', notEmpty)
    .action(run(async () => (await import('./commands/sync.ts')).syncNow));
  sync
    .command('setup')
    .description('choose the remote, turn sync on for this project, and sync')
    .argument('<git-url>', 'a private repository that you can push to')
    .option('--personal', 'sync personal memory too')
    .option('--pair <project>', `the project on the remote that this one is, or "${NEW_PROJECT}"`, notEmpty)
    .action(run(async () => (await import('./commands/sync.ts')).setUpSync));
  sync
    .command('off')
    .description('stop syncing this project; its memory stays, here and on the remote')
    .option('--personal', 'stop syncing personal memory instead')
    .action(run(async () => (await import('./commands/sync.ts')).turnSyncOff));
  program
    .command('doctor')
    .description('report what is wrong with the memory files or a connected agent')
    .option('--fix', 'mend what can be mended without losing anything')
    .action(run(async () => (await import('./commands/doctor.ts')).doctor));
  program
    .command('mcp')
    .description('serve this memory over MCP, on standard input and output')
    .addOption(
      new Option('--agent <agent>', 'the connected agent that calls; what it saves needs a quote').choices(
        AGENT_IDS,
      ),
    )
    .action(run(async () => (await import('./mcp/serve.ts')).serve));
  const agent = new Argument('<agent>').choices(AGENT_IDS);
  for (const [name, description] of [
    ['connect', "add Tacit's hooks and MCP server to another agent's settings"],
    ['disconnect', 'take them out again'],
  ] as const) {
    program
      .command(name)
      .description(description)
      .addArgument(agent)
      .option('--dry-run', 'show the change, and make none')
      .action(run(async () => (await import('./commands/connect.ts'))[name]));
  }
  program
    .command('catch-up')
    .description("propose memories from this project's earlier chats with Claude Code and Codex")
    .option('--dry-run', 'say what would be read, and send and keep nothing')
    .action(run(async () => (await import('./commands/catch-up.ts')).catchUpCommand));
  program
    .command('hook')
    .description("answer one event of a connected agent's hooks, on standard input")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(run(async () => (await import('./commands/hook.ts')).hook));
  program
    .command('save-turns', { hidden: true })
    .addArgument(agent)
    .action(run(async () => (await import('./commands/save-turns.ts')).saveTurns));
  return program;
}

function withTurnOptions(command: Command): Command {
  return command
    .option('--memory', 'use and update memory')
    .addOption(new Option('--mode <mode>', 'what may be done without asking').choices(APPROVAL_MODES))
    .option('--yes', 'approve edits in the project, and commands')
    .option('--mcp-config <file>', "start the MCP servers of a file in .mcp.json's shape", filePath)
    .option('--learn', 'learn rules from the work');
}

function withGuardOptions(command: Command): Command {
  return command
    .option('--guard-command <words>', 'stop commands that run this program with these words', notEmpty)
    .option('--guard-text <text>', 'stop edits that add this text', notEmpty)
    .option('--guard-files <glob>', 'stop edits to these files, or look for the text only there', notEmpty);
}

/** An unset shell variable must not quietly mean the working directory. */
function notEmpty(value: string): string {
  if (value === '') throw new InvalidArgumentError('It is empty.');
  return value;
}

/** Elsewhere `-` means a standard stream, so it must not quietly become a file of that name. */
function filePath(value: string): string {
  if (value === '-')
    throw new InvalidArgumentError('Name a file; standard input and output are not used here.');
  return notEmpty(value);
}

function addTag(tag: string, earlier: string[] = []): string[] {
  if (tag.trim() === '') throw new InvalidArgumentError('It is empty.');
  return [...earlier, tag];
}

function positiveInteger(value: string): number {
  if (!/^0*[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}
