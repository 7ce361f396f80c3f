packages:
  - packages/*
linkWorkspacePackages: true
allowBuilds:
  node: true
  node-pty: true
