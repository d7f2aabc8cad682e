import { TacitError } from '../../../shared/errors.ts';
import type { LearningView, Rule } from '../../../shared/learning.ts';
import { type Decision, parseDecision } from '../decision.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { item, printResult, tell } from '../output.ts';
import { withLearning } from '../project-learning.ts';

export async function learn(call: Invocation, words: string[]): Promise<number> {
  const decision = parseDecision('learn', words);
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
