/**
 * The topics of software work. A request and the rule that governs it often share a topic and no word:
 * "install lodash", "We use pnpm". Words before the bar put a message or a memory under the topic.
 * Words after it are too loose to file a memory by, and count in messages only.
 */
export const TOPIC_TABLE = `
dependency package library npm pnpm yarn bun pip pipenv poetry uv conda cargo maven gradle bundler gem composer nuget lockfile renovate dependabot vendored 依赖 | install uninstall upgrade bump lib sdk plugin module 安装 升级
license licence gpl agpl mit bsd apache copyright 许可 协议 | library package dependency
commit conventional gitmoji changeset signoff 提交 | git amend
branch rebase merge squash trunk main master push cherry git worktree 分支 合并 | conflict remote origin pull 推送
pr mr review reviewer approval approve codeowners 评审 审核 | merge pull
deploy deployment release rollout rollback production prod staging canary freeze hotfix argo heroku vercel netlify testflight 部署 发布 发版 上线 | ship live launch publish roll promote
version semver changelog release 版本 | bump tag publish
ci pipeline jenkins circleci buildkite travis bitrise workflow runner 流水 | build red green failing job
build bundler bundle webpack vite esbuild rollup compile compiler cmake bazel makefile turborepo 构建 编译 打包 |
test spec suite vitest jest pytest mocha rspec junit phpunit coverage tdd flaky 测试 单测 | verify regression green failing assert
e2e playwright cypress selenium puppeteer maestro detox | browser flow journey
mock stub fake fixture factory msw nock seed faker sandbox | test sample dummy
lint linter format formatter formatting eslint prettier biome ruff rubocop clippy gofmt flake8 indent indentation tab semicolon 格式 缩进 | style tidy whitespace warning
typescript mypy pyright typing typed typecheck ignore strict 类型 | type cast compiler checker interface generic
naming named camelcase kebab snake pascalcase prefix suffix 命名 | name rename call
comment docstring jsdoc tsdoc javadoc 注释 | document annotate explain
documentation docs readme wiki confluence notion adr handbook runbook guide 文档 | document decision
database db sql postgres postgresql mysql mariadb sqlite mongodb mongo dynamodb orm prisma drizzle sqlalchemy typeorm query dba 数据 | table column row index join select insert record
migration migrate schema alembic flyway liquibase 迁移 | column table field index drop alter backfill constraint 字段
delete deletion destructive irreversible archive retention 删除 | remove drop purge wipe erase rid clean cleanup 删掉 清理
cache redis memcached cdn ttl invalidate invalidation 缓存 | stale expire memoize
queue worker job cron celery sidekiq bullmq kafka rabbitmq sqs background async asynchronous idempotent scheduler 队列 异步 | later nightly schedule periodic batch hourly 定时
api endpoint route rest graphql grpc openapi swagger handler controller 接口 | response request payload expose
compatibility compatible breaking backward deprecate deprecated legacy versioned v1 v2 v3 兼容 | rename remove old
pagination paginate paginated cursor offset 分页 | page list limit
http fetch axios httpx timeout retry backoff webhook 超时 重试 | call request external
error exception throw catch panic 错误 异常 | fail failure handle invalid 400 404 500 报错
log logger logging pino winston structlog console print println 日志 | debug trace output 打印
monitoring dashboard metric alert sentry datadog grafana prometheus honeycomb kibana splunk tracing apm observability 监控 告警 | crash latency slow spike error exception outage
incident outage oncall pagerduty opsgenie postmortem runbook pager 故障 | down emergency urgent broken 挂了
performance latency budget benchmark profiler p95 p99 lighthouse kb 性能 | slow fast faster speed optimize optimise heavy lag size 太慢
analytics tracking telemetry mixpanel amplitude posthog segment plausible 埋点 | track measure event funnel conversion click
secret credential vault 1password keychain dotenv env kms 密钥 | key token password
config configuration env environment dotenv 配置 | setting variable url
auth authentication login logout signin sso oauth oidc saml jwt session auth0 okta keycloak cognito clerk 登录 | sign signup password cookie 401
permission authorization authorisation role rbac admin scope tenant 权限 | access allowed restrict 403
security xss csrf injection sanitize sanitise vulnerability cve csp encrypt encryption 安全 | escape unsafe html
privacy pii gdpr hipaa personal consent redact anonymize anonymise sensitive 隐私 脱敏 | email phone address track 手机
validation validate zod yup joi pydantic formik form 校验 表单 | valid input field required parse
money amount price currency cent decimal tax vat invoice rounding 金额 价格 | total discount fee cost refund sum subtotal dollar euro percent coupon balance 折扣 退款
payment billing stripe paypal adyen braintree subscription checkout refund 支付 | charge card pay paid purchase plan 退款
date time timestamp datetime timezone utc iso dayjs luxon 时间 日期 时区 | hour day clock midnight calendar schedule daylight expiry
monday tuesday wednesday thursday friday saturday sunday weekend holiday deadline 周五 周末 截止 | today tomorrow tonight week due 今天 明天
i18n l10n translation translate locale localization localisation gettext crowdin lokalise rtl german french spanish japanese chinese 翻译 文案 | text label string wording copy language typo heading
accessibility accessible a11y aria wcag contrast keyboard alt axe blind 障碍 | icon button modal dialog image focus dropdown
css tailwind sass scss styled stylesheet styling theme color colour spacing palette hex 样式 颜色 主题 | style red blue green grey gray dark padding margin font border background bigger center centre layout 蓝色 红色
design figma sketch mockup wireframe storybook designer 设计 | look layout screen ui ux
component react vue svelte angular jsx props hook shadcn radix mui 组件 | button modal dialog widget dropdown page screen view tooltip banner 按钮 页面
state redux zustand mobx pinia vuex jotai recoil tanstack swr 状态 | store global share
router routing navigation 路由 | page screen link redirect navigate
browser safari chrome firefox ie11 polyfill ios android ipad iphone mobile responsive 浏览 | css support phone device
image photo picture webp avif png jpeg svg icon asset thumbnail 图片 | logo avatar banner hero screenshot 头像
upload storage s3 bucket blob gcs oss attachment 上传 存储 | pdf download file save
email mail smtp sendgrid postmark mailgun ses mailhog mailpit notification sms twilio 邮件 通知 短信 | notify send newsletter reminder receipt
search elasticsearch opensearch algolia meilisearch solr typesense 搜索 | autocomplete filter
flag toggle launchdarkly unleash experiment 灰度 开关 | enable disable gradually beta hide rollout percent feature
ticket issue bug jira linear asana trello tracker backlog sprint 工单 缺陷 | report task todo
owner own maintain maintainer responsible contact lead 负责 | ask ping
slack discord channel standup meeting | announce tell notify team
infrastructure infra terraform pulumi cloudformation ansible aws gcp azure kubernetes k8s helm cluster region 集群 | provision server instance scale bucket pod
docker dockerfile container compose podman devcontainer 容器 镜像 | image locally
port localhost local vpn proxy dev 端口 本地 | locally start connect serve server refused running
generated codegen protobuf proto autogenerated regenerate 生成 | client types
runtime node nvm python jdk ruby toolchain pinned lts | version syntax upgrade
monorepo workspace folder directory 目录 | where put move
import export barrel alias esm commonjs 导入 | module require
windows macos linux wsl powershell bash zsh shell terminal 脚本 | script command path
answer reply response concise brief terse verbose summary emoji tone explanation 回答 简短 | explain wordy summarize summarise shorter 解释 啰嗦
beginner junior senior expert experienced experience learning unfamiliar newcomer 新手 | explain understand teach mean 解释
refactor refactoring rewrite unrelated diff 重构 | cleanup clean simplify restructure tidy
`;
