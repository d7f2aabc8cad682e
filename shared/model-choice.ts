// A chat's own model: a profile, and what the user changed about it for that chat.
import { type Effort, effortsFor } from './presets.ts';
import type { ModelChoice, Profile } from './settings.ts';

const LOW_TO_HIGH = ['low', 'medium', 'high'] as const;

/** Models that take fewer efforts than their server knows. The first match counts. */
const MODEL_EFFORTS: [name: RegExp, efforts: readonly Effort[]][] = [
  [/^(gpt-3|gpt-4|claude-3-(?!7))/, []],
  [/^gpt-5-pro/, ['high']],
  [/^gpt-5(-|$)/, ['minimal', ...LOW_TO_HIGH]],
  [/^gpt-5\.1(?!-codex-max)(-|$)/, ['none', ...LOW_TO_HIGH]],
  [/^gpt-6-astra/, [...LOW_TO_HIGH, 'xhigh', 'max']],
  [/^(o[134](-|$)|gpt-oss|gemini-3|gemini-2\.5-pro)/, LOW_TO_HIGH],
];

type ModelOnServer = Pick<Profile, 'preset' | 'protocol' | 'model' | 'effort' | 'autoWindow'>;

export function effortsOfModel(server: ModelOnServer): readonly Effort[] {
  // A gateway puts the maker before the name, as in "openai/gpt-5".
  const name = server.model.toLowerCase().replace(/^.*\//, '');
  const taken = MODEL_EFFORTS.find(([pattern]) => pattern.test(name))?.[1];
  return effortsFor(server).filter((effort) => taken?.includes(effort) ?? true);
}

/** The profile as one chat uses it. Its window and effort were set for its own model, so another gets the server's. */
export function withChoice<Server extends ModelOnServer>(
  profile: Server,
  choice?: Omit<ModelChoice, 'profileId'>,
): Server {
  const { model = profile.model, effort } = choice ?? {};
  const chosen =
    model === profile.model ? profile : { ...profile, model, autoWindow: true, effort: undefined };
  return effort === undefined ? chosen : { ...chosen, effort: effort ?? undefined };
}
