- id: muster
  name: muster check
  description: Reports faults in agent definitions.
  entry: muster check --trust trusted
  language: rust
  files: (^|/)\.(claude/agents|mecatl/agents|vyotiq/agent-types)/.*\.[mM][dD]$
  require_serial: true
