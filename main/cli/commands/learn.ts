import { TacitError } from '../../../shared/errors.ts';
import type { LearningView, Rule } from '../../../shared/learning.ts';
import { EXIT, type Invocation, UsageError } from '../invocation.ts';
import { item, printResult, tell } from '../output.ts';
import { withLearning } from '../project-learning.ts';

interface Decision {
  verb: 'accept' | 'reject';
  numbers: number[] | 'all';
}

export async function learn(call: Invocation, words: string[]): Promise<number> {
  const decision = parseDecision(words);
  const view = await withLearning(call.folder, async (learning) => {
    const before = await learning.view();
    const rules = decision ? chosenRules(before, decision.numbers) : [];
    if (!decision || rules.length === 0) return before;
    await learning[decision.verb](rules.map(({ key }) => key));
    for (const { text } of rules) tell(`${decision.verb === 'accept' ? 'Accepted' : 'Rejected'}: ${text}`);
    return learning.view();
  });

  const brief = ({ text, auto }: Rule): Pick<Rule, 'text' | 'auto'> => ({ text, auto });
  if (view.candidates.length + view.accepted.length === 0 && !call.json) {
    tell('Nothing has been learned yet. Rules come from chats with Learning on, such as tacit chat --learn.');
  }
  printResult(call, { candidates: view.candidates.map(brief), accepted: view.accepted.map(brief) }, () =>
    [
      ...section('Candidates', view.candidates, 1),
      ...section('Accepted', view.accepted, view.candidates.length + 1),
    ].join('\n'),
  );
  return EXIT.success;
}

function parseDecision(words: string[]): Decision | undefined {
  const [verb, ...rest] = words;
  if (verb === undefined) return undefined;
  if (/^(accept )?all$/.test(words.join(' '))) return { verb: 'accept', numbers: 'all' };
  if (
    (verb === 'accept' || verb === 'reject') &&
    rest.length > 0 &&
    rest.every((word) => /^\d+$/.test(word))
  ) {
    return { verb, numbers: [...new Set(rest.map(Number))] };
  }
  throw new UsageError('Use tacit learn, tacit learn accept <n>, tacit learn all or tacit learn reject <n>.');
}

function chosenRules({ candidates, accepted }: LearningView, numbers: Decision['numbers']): Rule[] {
  if (numbers === 'all') return candidates;
  const rules = [...candidates, ...accepted];
  return numbers.map((number) => {
    const rule = rules[number - 1];
    if (!rule)
      throw new TacitError('not-found', `There is no rule ${number}. tacit learn shows the numbers.`);
    return rule;
  });
}

function section(heading: string, rules: Rule[], firstNumber: number): string[] {
  const lines = rules.map(({ text, auto }, index) =>
    item(`${firstNumber + index}.`.padStart(4), auto ? `${text} (auto)` : text),
  );
  return lines.length > 0 ? [`${heading}:`, ...lines] : [];
}
