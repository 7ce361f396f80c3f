packages:
  - packages/*
linkWorkspacePackages: true
allowBuilds:
  koffi: false
  node: true
  node-pty: true
# The root names core by `file:` so that npm can install the repository from git. pnpm would make a copy of that.
overrides:
  "unified-exec>@unified-exec/core": "link:packages/core"
