import { TacitError } from '../../../../shared/errors.ts';

export const BRANCH = 'tacit-memory';

/** What git prints, and what to do about it. The first that fits is taken. */
export const FAILURES = [
  {
    pattern: /host key verification failed|remote host identification has changed/i,
    example: 'Host key verification failed.',
    advice:
      "This machine does not trust the host's key. Connect once with ssh in a terminal, and check the key there.",
  },
  {
    pattern: /permission denied \(|too many authentication failures/i,
    example: 'git@example.com: Permission denied (publickey).',
    advice:
      'The host refused your SSH key. Add the key to your account there, and if it has a passphrase, load it with ssh-add.',
  },
  {
    pattern: /terminal prompts disabled|could not read (username|password)|authentication failed|error: 401/i,
    example: "fatal: could not read Username for 'https://example.com': terminal prompts disabled",
    advice:
      'The host wants a login, and sync never asks for a password. Sign in once with git in a terminal, with a credential helper that keeps it, or use an SSH address.',
  },
  {
    pattern: /protected branch|hook declined|non-fast-forward|rule violations|force.?push/i,
    example: ' ! [remote rejected] tacit-memory -> tacit-memory (protected branch hook declined)',
    advice: `The host refused the push. Allow pushes to the branch ${BRANCH}, forced ones too: a forget rewrites it.`,
  },
  {
    pattern:
      /error: 403|permission to .* denied|access denied|not allowed to push|insufficient permission|read.only/i,
    example: 'ERROR: Permission to you/memory.git denied to someone.',
    advice: 'Your login may not write to that repository. Give it write access, or choose another remote.',
  },
  {
    pattern:
      /could not resolve|(failed|unable|couldn't) (to )?connect|connection (refused|reset|closed|timed out)|unreachable|no route to host|timed out/i,
    example: 'ssh: Could not resolve hostname example.com: Temporary failure in name resolution',
    advice:
      'The host cannot be reached, so you may be offline. Your changes are kept, and go out with the next sync.',
  },
  {
    pattern: /not found|does not exist|not (appear to be )?a git repository/i,
    example: "fatal: repository 'https://example.com/memory.git/' not found",
    advice:
      'There is no repository at that address, or your login cannot see it. Create an empty, private one, and check the address.',
  },
];

/** An address may hold a token, which must not reach a screen or a log. */
export function withoutPassword(text: string): string {
  return text.replace(/\b(https?:\/\/)\S*@/gi, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
}

export function gitFailure(remote: string, output: string): TacitError {
  const lines = withoutPassword(output)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/\p{Cc}/gu, ' ').trim());
  const failure = FAILURES.find(({ pattern }) => pattern.test(output));
  const said =
    lines.find((line) => (failure?.pattern ?? /^(remote: )?(fatal|error|!)/).test(line)) ??
    lines.findLast(Boolean);
  const parts = [
    `Could not sync with ${withoutPassword(remote)}.`,
    failure?.advice,
    said && `git said: ${said.slice(0, 300)}`,
  ];
  return new TacitError('sync', parts.filter(Boolean).join(' '));
}
