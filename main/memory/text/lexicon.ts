/** Function words only. Forgetting ignores them, so a word that could name something ("go", "make") stays out. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any anything are aren as at be because been before being
  below between both but by can cannot could couldn did didn do does doesn doing don down during each either else
  for from further had hadn has hasn have haven having he her here hers herself him himself his how i if in into is
  isn it its itself just let may me might more most must my myself no nor not now of off ok okay on once one only or
  other our ours ourselves out over own please really same shall she should shouldn so some something such than
  thank thanks that the their theirs them themselves then there these they this those through to too under until up
  us very was wasn we were weren what when where whether which while who whom whose why will with would wouldn yes
  you your yours yourself yourselves`.split(/\s+/),
);

/** The same for scripts that have no spaces, where a function word also ends the words around it. */
export const UNSPACED_STOP_WORDS = new RegExp(
  `我们 我們 你们 咱们 帮我 请问 为什么 什么 什麼 怎么样 怎么 怎麼 如何 哪里 哪个 哪些 这个 這個 那个 那個 这些 那些
  这条 那条 一下 一个 可以 应该 关于 不要 不是 但是 还是 现在 谢谢 謝謝 多谢 你好 好的 (?<!目)的 了(?!解) 是 吗 嗎 呢 吧
  啊 我 你 ありがとう ございます ください について しています しません しました します しない でした です ます する
  して から まで これ それ 감사합니다 합니다 입니다 습니다 해주세요 주세요 어떻게`
    .split(/\s+/)
    .join('|'),
  'u',
);

/** What people say to keep a chat going. A message made only of these asks about nothing. */
export const SMALL_TALK = `ah alright amazing awesome bye cheers continue cool done excellent fine good goodbye great
  haha hello hey hi hm hmm lgtm nah neat nice nope oh perfect proceed right sorry sure thx ty understood well wow
  yeah yep yup 好 行 对 嗯 继续 收到 明白 不错 辛苦 没问题 はい 네`;

/** Small talk in "go ahead" or "sounds good", and something to look up when it stands alone. */
export const SMALL_TALK_IN_PHRASES =
  'ahead go got help keep look lot makes many mind morning much never sense sounds works';

/** A message made only of these states nothing, though it may ask for something: "try again". */
export const PLEASANTRIES: ReadonlySet<string> = new Set(
  `ok okay k kk yes yeah yep yup y no nope n sure fine good great nice cool perfect awesome excellent right alright
  thanks thank thx ty cheers you so very much a lot many please pls lgtm done got it that that's thats this looks
  sounds works worked makes sense go on ahead continue proceed next keep going carry do try again retry hi hello hey
  bye morning night lol haha hmm oh ah wow well all now job stop wait gracias merci danke`.split(/\s+/),
);

export const UNSPACED_PLEASANTRIES =
  /好的?|谢谢|多谢|感谢|收到|明白|知道|可以|继续|没问题|不错|辛苦|再见|是的?|对的?|[嗯哦行了啦吧啊呀你您请很太棒]|ありがとう(?:ございます)?|はい|了解|감사합니다|고마워|네/g;

/** Words that are in any request. They help to rank a match, and do not make one. */
export const LIGHT_WORDS = `add best change different find get give go good help kind know like look make need new
  recommend see show suggest take tell thing think try type use want way work 用 使用`;

/** Words that a restatement may add without saying anything new. Records of forgotten texts depend on this list. */
export const RESTATING_WORDS = `user assistant agent team project repo repository codebase code use used using prefer preferred preference like
  want wish ask request say said state expect need require must should always never ever avoid stop instead rather
  keep make ensure follow work now currently current longer going forward future default every each time rule
  convention standard policy goal aim decide decision choose chosen located found live stored kept available
  please note remember important new also only via per one remain stay done doing
  用户 项目 团队 使用 偏好 喜欢 习惯 希望 要求 需要 必须 应该 以后 总是 不要 我们`;

/** English forms that no rule leads back to their word. Those that are also another word ("left") stay out. */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
  choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt find:found
  fly:flew,flown forbid:forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
  go:went,gone,goes grow:grew,grown hear:heard hide:hid,hidden hold:held index:indices keep:kept know:knew,known lose:lost
  make:made mean:meant meet:met override:overrode,overridden pay:paid rebuild:rebuilt rewrite:rewrote,rewritten run:ran
  say:said see:saw,seen sell:sold send:sent show:shown sing:sang,sung sleep:slept speak:spoke,spoken spend:spent
  take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood wear:wore,worn
  write:wrote,written`
    .split(/\s+/)
    .flatMap((entry) => {
      const [word = '', ...forms] = entry.split(/[:,]/);
      return forms.map((form) => [form, word] as const);
    }),
);
