import { cuedBy, type Detector, detector } from './detector.ts';
import { isCode, isStandIn, isWordLike, looksGenerated } from './values.ts';

/** What providers put in front of their keys, so that a leaked one can be told at sight. */
const PROVIDER_FORMATS = [
  String.raw`sk-[\w-]{16,}`,
  String.raw`[sr]k_(?:live|test)_\w{10,}`,
  String.raw`(?:gh[pousr]|github_pat|whsec|gsk|hf|npm|r8|dop_v1|shp(?:at|ss|ca|pa)|lin_api|sbp|ntn|sntry[su]|dckr_pat|pscale_(?:tkn|pw)|glsa|figd|sk)_[A-Za-z\d][\w-]{15,}`,
  String.raw`(?:gl(?:pat|rt|dt|ptt)|xox[abeprs]|xapp|GOCSPX|NRAK|PMAK)-[\w-]{10,}`,
  String.raw`(?:xai|pplx|pypi|nvapi|tvly|key)-[A-Za-z\d_]{24}[\w-]*`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`,
  String.raw`(?:AIza|ATATT|ya29\.|hv[sb]\.)[\w=-]{24,}`,
  String.raw`LTAI[A-Za-z\d]{12,}|AKID[A-Za-z\d]{28,}|dapi[a-f\d]{32}|SK[a-f\d]{32}\b`,
  String.raw`SG\.[\w-]{16,80}\.[\w-]{16,}`,
  String.raw`AGE-SECRET-KEY-1[A-Z\d]{20,}`,
  String.raw`\d{8,10}:AA[\w-]{30,}`,
];

const providerKey = detector(String.raw`(?<![\w-])(?:${PROVIDER_FORMATS.join('|')})`, '', ({ value }) =>
  isWordLike(value.replace(/^[^_-]*[_-]/, '')) ||
  !/\d|[A-Za-z]{15}/.test(value) ||
  /x{8}|X{8}|your[_-]/.test(value)
    ? undefined
    : 'an API key',
);

const webToken = detector(
  String.raw`(?<![\w-])eyJ[\w-]{8,}\.(?:eyJ[\w-]{4,}(?:\.[\w-]*)?|[\w-]{2,}\.[\w-]{10,})`,
  '',
  () => 'a token',
);

const webhook = detector(
  String.raw`(?:hooks\.slack\.com/(?:services|workflows)|discord(?:app)?\.com/api/webhooks|open\.feishu\.cn/open-apis/bot/v2/hook)/(?<value>[\w/-]{20,})`,
  '',
  () => 'a webhook secret',
);

const authorization = detector(
  String.raw`(?<header>Authorization["']?[ \t]{0,4}[:=,][ \t]{0,4}["'\x60]?)?\b(?:Bearer|Basic|Token)[ \t]{1,4}(?<value>[\w.~+/=-]{6,}(?<!\.))`,
  'i',
  ({ value, groups }) => {
    if (isStandIn(value) || (!groups.header && isCode(value))) return undefined;
    const secret = groups.header ? !/^[a-z-]{1,14}$/.test(value) : looksGenerated(value, 16);
    return secret ? 'a token' : undefined;
  },
);

const urlPassword = detector(
  String.raw`://[^\s/:@]{0,100}(?:@[\w.-]{1,60})?:(?!\d{1,5}[/?#])(?<value>[^\s/"]{1,200}|[^\s@"]{1,80})@(?=[\w[$])`,
  '',
  ({ value }) => (isStandIn(value) ? undefined : 'a password in a URL'),
);

const urlToken = detector(String.raw`https?://(?<value>[\w-]{20,200})@`, '', ({ value }) =>
  looksGenerated(value, 20) && !isStandIn(value) ? 'a token in a URL' : undefined,
);

const signedUrl = detector(
  String.raw`[?&](?:sig|(?:x-\w{1,8}-)?signature|key)=(?<value>[\w%+/=-]{20,})`,
  'i',
  ({ value }) => (looksGenerated(value, 20) && !isStandIn(value) ? 'a token in a URL' : undefined),
);

const sessionCookie = detector(
  String.raw`\b(?:session(?:_?id)?|(?:php|j)sess(?:ion)?id|connect\.sid)=(?<value>[\w%.+/=-]{20,})`,
  'i',
  ({ value, before }) => (/cookie/i.test(before) && looksGenerated(value, 20) ? 'a token' : undefined),
);

const LONG_WORD_OR_SCHEME = /\S{14}|:\/\/|bearer|basic|token/i;

/** Secrets that their shape gives away, with no word to introduce them. */
export const tokenFormats: Detector = cuedBy(LONG_WORD_OR_SCHEME, [
  providerKey,
  webToken,
  webhook,
  authorization,
  urlPassword,
  urlToken,
  signedUrl,
  sessionCookie,
]);
