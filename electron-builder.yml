appId: app.tacit.desktop
productName: Tacit
directories:
  output: release
  buildResources: assets
icon: assets/icon.png

# Everything is bundled into dist/. Of node_modules, only ripgrep's binary and iconv-lite come along.
files:
  - dist/**
  - "!dist/types"
  - "!dist/{command,cli.js,cli.cjs}"
  - "!**/*.{ts,map,md}"
npmRebuild: false

# A worker thread, its WebAssembly and a program cannot be started from inside the archive.
asarUnpack:
  - dist/workers/**
  - dist/wasm/**
  - node_modules/@vscode/ripgrep*/**

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
linux:
  target: AppImage
  executableName: tacit
  category: Development
publish: null
