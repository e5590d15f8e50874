- id: muster
  name: muster check
  description: Reports faults in agent definitions, and in the settings, hooks and plugins around them.
  entry: muster check --trust trusted --only-read
  language: rust
  # A link can lead to a definition anywhere, so muster itself picks out the files that a harness reads.
  files: (?i)\.(md|json|jsonc|toml|ya?ml)$
  types: []
  types_or: [file, symlink]
  require_serial: true
