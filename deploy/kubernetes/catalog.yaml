# Replace this with what `remit catalog import` drafts.
tools:
  - {name: ping, description: Do nothing., effect: read}
